function build_mex()
    %BUILD_MEX Compile the native back end and, wherever nvcc exists, the CUDA one.
    %   twinbench.build_mex builds the MEX files that are missing or out of date for this version
    %   of MATLAB or Octave. It needs a C++17 compiler (see mex -setup C++), and in Octave the
    %   program mkoctfile. A CUDA file that fails to build gives only a warning.
    %
    %   The files go to native/build under the folder shared (twinbench_shared in an installed
    %   copy) or, if that cannot be written to, to the folder twinbench in the user's cache.
    %   twinbench finds them in either place.
    %
    %   See also twinbench.doctor.

    forget = onCleanup(@() twinbench.kernels.backends.load_mex());
    for kernel = twinbench.kernels.backends.mex_kernels('native')
        build(kernel{1}, 'native');
    end
    [status, ~] = system('nvcc --version 2>&1');
    if status ~= 0
        return
    end
    for kernel = twinbench.kernels.backends.mex_kernels('cuda')
        try
            build(kernel{1}, 'cuda');
        catch failure
            warning('twinbench:backend:build', '%s', failure.message);
        end
    end
end

function build(kernel, backend)
    target = twinbench.kernels.backends.mex_target(kernel, backend);
    if ~isempty(target.built)
        return
    end
    fprintf('Building the %s MEX file for %s.\n', backend, kernel);
    try
        bytes = twinbench.kernels.backends.compile_mex(target.source, target.name);
    catch failure
        error('twinbench:backend:build', ...
              ['Cannot build the %s MEX file for %s; the portable back end works without ', ...
               'it. It needs a C++17 compiler, and Octave its development files (octave-dev ', ...
               'on Debian).\n%s'], backend, kernel, failure.message);
    end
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
