classdef backends
    %BACKENDS Choose a back end for a kernel, and find and load the MEX files.

    methods (Static)

        function choice = choose(kernel, pairs, repays_gpu, may_fall_back)
            %CHOOSE The one place that turns the options backend and threads into a choice for a kernel.
            %   CHOICE = CHOOSE(KERNEL, PAIRS) takes the name of a binding in shared/native/mex and a cell
            %   of name-value PAIRS. CHOICE has the fields backend (one that works here), threads (at
            %   least 1) and mex (a handle to the MEX function, or [] for portable).
            %
            %   A back end that the kernel has and the user names must work. One that the kernel lacks
            %   gives way to the next one down that works. With CHOOSE(KERNEL, PAIRS, true), which says
            %   that the work repays starting a GPU, auto looks for one. With MAY_FALL_BACK, as for readers
            %   of files, a named back end that does not work gives way too.

            persistent declared
            if isempty(declared)
                common = twinbench.core.catalog.common();
                declared = common.options(ismember({common.options.name}, {'backend', 'threads'}));
            end
            options = twinbench.core.options.resolve_options(declared, pairs);
            choice = struct('backend', 'portable', 'threads', options.threads, 'mex', []);
            if choice.threads == 0
                choice.threads = twinbench.kernels.backends.core_count();
            end

            candidates = {'native'};
            if strcmp(options.backend, 'portable')
                candidates = {};
            elseif strcmp(options.backend, 'cuda') || ...
                   (strcmp(options.backend, 'auto') && nargin > 2 && repays_gpu)
                candidates = {'cuda', 'native'};
            end
            for backend = candidates
                found = twinbench.kernels.backends.load_mex(kernel, backend{1});
                if isempty(found.obstacle)
                    choice.backend = backend{1};
                    choice.mex = found.mex;
                    return
                elseif found.offered && strcmp(backend{1}, options.backend) && ~(nargin > 3 && may_fall_back)
                    error('twinbench:backend:unavailable', ...
                          'The %s back end cannot be used. %s Or choose the back end auto.', ...
                          backend{1}, found.obstacle);
                end
            end
        end

        function count = core_count()
            %CORE_COUNT The number of cores that this process may use.

            if twinbench.core.interpreter.is_octave()
                count = nproc('current');
            else
                count = maxNumCompThreads();
            end
        end

        function found = load_mex(kernel, backend)
            %LOAD_MEX A kernel's MEX function for the back end native or cuda, if it works here.
            %   FOUND has the fields mex (a handle), offered (whether the kernel has such a back end),
            %   obstacle (why it does not work and how to get it; empty if it works) and detail (what the
            %   MEX function says of itself when called with no argument).
            %
            %   LOAD_MEX() forgets what it has found, as is needed after a build.

            persistent known
            if nargin == 0 || isempty(known)
                known = struct();
            end
            if nargin == 0
                return
            end
            key = [kernel, '_', backend];
            if ~isfield(known, key) || has_left_the_path(known.(key))
                known.(key) = look_for(kernel, backend);
            end
            found = known.(key);
        end

        function kernels = mex_kernels(backend)
            %MEX_KERNELS The names of the kernels that have a MEX binding for native or cuda, as a row.

            extensions = struct('native', '.cpp', 'cuda', '.cu');
            folder = fullfile(twinbench.core.paths.shared_folder(), 'native', 'mex');
            names = twinbench.core.paths.list_folder(folder);
            kernels = regexprep(names(endsWith(names, extensions.(backend))), '\.\w+$', '');
        end

        function target = mex_target(kernel, backend)
            %MEX_TARGET The source of a MEX file, its name, and the folders where it may lie.
            %   The name holds a checksum of the interpreter and one of the source with all
            %   that it includes, so a stale or foreign file is never loaded. It is empty if KERNEL has no
            %   such BACKEND. The first folder lies beside the sources; the second is the user's own, for
            %   a copy of twinbench that cannot be written to. The field built lists those that hold it.

            native = fullfile(twinbench.core.paths.shared_folder(), 'native');
            extensions = struct('native', '.cpp', 'cuda', '.cu');
            target.source = fullfile(native, 'mex', [kernel, extensions.(backend)]);
            target.folders = {fullfile(native, 'build'), fullfile(user_cache(), 'twinbench')};
            % Two builds of one Octave version, such as Debian's and conda-forge's, link other libraries.
            facts = {version(), matlabroot(), computer(), mexext()};
            interpreter = twinbench.core.signature.checksum({facts});
            target.prefix = sprintf('twinbench_%s_%s_%s_', kernel, backend, interpreter);
            target.name = '';
            target.built = {};
            if isfile(target.source)
                target.name = [target.prefix, twinbench.core.signature.checksum(sources(target.source))];
                files = fullfile(target.folders, [target.name, '.', mexext()]);
                target.built = target.folders(isfile(files));
            end
        end

        function cuda_self_test(mex_function)
            %CUDA_SELF_TEST Raise an error unless the GPU agrees with the CPU on a small problem.

            % Sines scatter well enough, and leave the user's random numbers alone.
            points = reshape(sin((1:900).^2), [], 3);
            first = reshape(sin((1:36).^3), 3, 4, []);
            second = first(:, :, [2, 3, 1]);
            inputs = {points', permute(first, [2, 1, 3]), permute(second, [2, 1, 3]), 1};
            [indices, distances] = mex_function('nearest', points', points(:, [2, 3, 1])', 1);
            [cpu_indices, squares] = twinbench.kernels.portable.nearest(points, points(:, [2, 3, 1]));
            gpu = [mex_function('mean_nearest', inputs{:}); mex_function('mean_paired', inputs{:})];
            cpu = [twinbench.kernels.portable.mean_distances('mean_nearest', points, first, second)
                   twinbench.kernels.portable.mean_distances('mean_paired', points, first, second)];
            if ~all(abs([gpu; indices; distances] - [cpu; cpu_indices; sqrt(squares)]) <= 1e-12)
                error('twinbench:backend:unavailable', ...
                      'The GPU disagrees with the CPU in a self-test. Please report this.');
            end
        end

    end
end

function answer = has_left_the_path(found)
    answer = ~isempty(found.mex) && exist(func2str(found.mex), 'file') == 0;
end

function found = look_for(kernel, backend)
    target = twinbench.kernels.backends.mex_target(kernel, backend);
    found = struct('mex', [], 'offered', ~isempty(target.name), 'obstacle', '', 'detail', '');
    if isempty(target.built)
        needs = struct('native', 'a C++17 compiler', 'cuda', 'an NVIDIA GPU and nvcc');
        found.obstacle = sprintf(['Its MEX file is not built for these sources and this ', ...
                                  'interpreter. With %s, run twinbench.build_mex.'], ...
                                 needs.(backend));
        return
    end
    % Octave would repeat its warnings about folders that are on the path already.
    before = warning('off', 'Octave:shadowed-function');
    addpath(target.built{1}, '-end');
    warning(before);
    try
        mex_function = str2func(target.name);
        found.detail = mex_function();
        if strcmp(backend, 'cuda')
            twinbench.kernels.backends.cuda_self_test(mex_function);
        end
        found.mex = mex_function;
    catch failure
        % Octave starts the message with the MEX function's name.
        found.obstacle = strrep(failure.message, [target.name, ': '], '');
    end
end

function contents = sources(file)
    bytes = twinbench.formats.files.read_raw(file);
    included = regexp(char(bytes(bytes < 128)), '#include "([^"]+)"', 'tokens');
    contents = {bytes};
    % A row, because MATLAB's FOR runs once over an empty column.
    for name = reshape(unique([included{:}, {}]), 1, [])
        path = fullfile(fileparts(file), name{1});
        if isfile(path)
            contents = [contents, sources(path)]; %#ok<AGROW>
        end
    end
end

function folder = user_cache()
    folder = getenv('XDG_CACHE_HOME');
    if isempty(folder) && ispc()
        folder = getenv('LOCALAPPDATA');
    elseif isempty(folder)
        folder = fullfile(getenv('HOME'), '.cache');
    end
end
