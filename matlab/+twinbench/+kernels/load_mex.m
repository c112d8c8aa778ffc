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

function answer = has_left_the_path(found)
    answer = ~isempty(found.mex) && exist(func2str(found.mex), 'file') == 0;
end

function found = look_for(kernel, backend)
    target = twinbench.kernels.mex_target(kernel, backend);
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
            twinbench.kernels.cuda_self_test(mex_function);
        end
        found.mex = mex_function;
    catch failure
        % Octave starts the message with the MEX function's name.
        found.obstacle = strrep(failure.message, [target.name, ': '], '');
    end
end
