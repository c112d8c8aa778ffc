function build_mex()
    %BUILD_MEX Compile the native back end and, wherever nvcc exists, the CUDA one.
    %   twinbench.build_mex builds the MEX files that are missing, out of date or unloadable in this
    %   MATLAB or Octave, and then loads them. It needs a C++17 compiler (see mex -setup C++), and in
    %   Octave the program mkoctfile. A native file that does not build or load is an error; a CUDA
    %   file that does not build gives only a warning.
    %
    %   The files go to native/build under the folder shared (twinbench_shared in an installed
    %   copy) or, if that cannot be written to, to the folder twinbench in the user's cache.
    %   twinbench finds them in either place.
    %
    %   See also twinbench.doctor, twinbench.selftest.

    forget = onCleanup(@() twinbench.kernels.backends.load_mex());
    for kernel = twinbench.kernels.backends.mex_kernels('native')
        if ~isempty(obstacle(kernel{1}, 'native'))
            build(kernel{1}, 'native');
            require_loaded(kernel{1});
        end
    end
    fprintf('The native MEX files are built, and they load.\n');
    [status, ~] = system('nvcc --version 2>&1');
    if status == 0
        cellfun(@build_cuda, twinbench.kernels.backends.mex_kernels('cuda'));
    end
end

function reason = obstacle(kernel, backend)
    twinbench.kernels.backends.load_mex();
    found = twinbench.kernels.backends.load_mex(kernel, backend);
    reason = found.obstacle;
end

function require_loaded(kernel)
    reason = obstacle(kernel, 'native');
    if ~isempty(reason)
        error('twinbench:backend:build', ...
              ['The native MEX file for %s was built, but does not load; the portable back end works ', ...
               'without it. Try a compiler that this version of MATLAB or Octave supports.\n%s'], ...
              kernel, reason);
    end
end

function build_cuda(kernel)
    target = twinbench.kernels.backends.mex_target(kernel, 'cuda');
    if ~isempty(target.built)
        return
    end
    try
        build(kernel, 'cuda');
    catch failure
        warning('twinbench:backend:build', '%s', failure.message);
        return
    end
    reason = obstacle(kernel, 'cuda');
    if ~isempty(reason)
        fprintf('It is built, but cannot be used here. %s\n', reason);
    end
end

function build(kernel, backend)
    target = twinbench.kernels.backends.mex_target(kernel, backend);
    fprintf('Building the %s MEX file for %s.\n', backend, kernel);
    try
        bytes = twinbench.kernels.compiler.compile_mex(target.source, target.name);
    catch failure
        error('twinbench:backend:build', ...
              ['Cannot build the %s MEX file for %s; the portable back end works without ', ...
               'it. It needs a C++17 compiler, and Octave its development files (octave-dev ', ...
               'on Debian).\n%s'], backend, kernel, failure.message);
    end
    store(bytes, target);
    % The folder may be on the path already, where a new file is not seen at once.
    rehash();
end

function store(bytes, target)
    file = [target.name, '.', mexext()];
    try
        twinbench.formats.output.write_whole(fullfile(target.folders{1}, file), bytes);
    catch
        % Other copies of twinbench share this folder, so nothing in it is known to be stale.
        twinbench.formats.output.write_whole(fullfile(target.folders{2}, file), bytes);
        return
    end
    names = twinbench.core.paths.list_folder(target.folders{1});
    for name = names(startsWith(names, target.prefix) & ~strcmp(names, file))
        try
            twinbench.formats.output.remove_file(fullfile(target.folders{1}, name{1}));
        catch
            % Windows keeps a loaded file. It does no harm, since a stale one is never chosen.
        end
    end
end
