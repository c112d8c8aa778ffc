function bytes = compile_mex(source, name)
    %COMPILE_MEX The bytes of the MEX file NAME, compiled from a .cpp or .cu SOURCE.

    scratch = tempname();
    mkdir(scratch);
    remover = onCleanup(@() remove_folder(scratch));
    % The tools hand paths to a shell, so they get a stub in place of a path that the user chose.
    [~, ~, extension] = fileparts(source);
    stub = fullfile(scratch, ['binding', extension]);
    line = sprintf('#include "%s"\n', strrep(source, filesep, '/'));
    twinbench.internal.write_whole(stub, twinbench.internal.to_utf8(line));
    inputs = {stub};
    if strcmp(extension, '.cu')
        inputs = cuda_inputs(stub, fullfile(scratch, 'binding'));
    end

    output = fullfile(scratch, [name, '.', mexext()]);
    % Fused multiply-adds would make float64 results depend on the processor.
    flags = {'-std=c++17', '-O3', '-ffp-contract=off', '-fno-math-errno', '-pthread'};
    if twinbench.internal.is_octave()
        % Hidden, so that two MEX files never share an inline function.
        words = [{'--mex'}, flags, {'-fvisibility-inlines-hidden', '-g0', '-o', output}, inputs];
        if ispc()
            [said, status] = mkoctfile(words{:});
        else
            [status, said] = system(mkoctfile_command(scratch, words));
        end
        if status ~= 0
            error('twinbench:backend:build', 'mkoctfile failed. %s', said);
        end
    else
        mex('-silent', ['CXXFLAGS=$CXXFLAGS ', strjoin(flags, ' ')], 'CXXOPTIMFLAGS=-O3', ...
            'COMPFLAGS=$COMPFLAGS /std:c++17 /utf-8', '-outdir', scratch, '-output', name, ...
            inputs{:});
    end
    bytes = twinbench.internal.read_raw(output);
end

function command = mkoctfile_command(folder, words)
    % mkoctfile leaves its output and temporary files unquoted, so it runs in FOLDER, where their
    % names hold no blank. CD here would drop relative folders from the user's path.
    words = [{folder, fullfile(matlabroot(), 'bin', 'mkoctfile')}, ...
             strrep(words, [folder, filesep], '')];
    quoted = strcat('''', strrep(words, '''', '''\'''''), '''');
    command = sprintf('cd %s && TMPDIR=. %s 2>&1', quoted{1}, strjoin(quoted(2:end), ' '));
end

function inputs = cuda_inputs(stub, stem)
    % An object file and the static CUDA runtime, with which the MEX file loads on any machine.
    if twinbench.internal.is_octave()
        headers = strtrim(mkoctfile('-p', 'INCFLAGS'));
    else
        headers = sprintf('-DMATLAB_MEX_FILE -I"%s"', fullfile(matlabroot(), 'extern', 'include'));
    end
    if ispc()
        [object, host_flag, system_libraries] = deal([stem, '.obj'], '/MD', {});
    else
        [object, host_flag, system_libraries] = deal([stem, '.o'], '-fPIC', {'-ldl', '-lrt'});
    end
    command = sprintf('nvcc -c -std=c++17 -O3 --fmad=false -Xcompiler %s %s -o "%s" "%s"', ...
                      host_flag, headers, object, stub);
    [status, said] = system([command, ' 2>&1']);
    if status ~= 0
        error('twinbench:backend:build', 'nvcc failed. %s', said);
    end
    [~, plan] = system([command, ' --dryrun 2>&1']);
    folders = regexp(regexp(plan, 'LIBRARIES=[^\n]*', 'match', 'once'), ...
                     '(?<=-L|/LIBPATH:)([^"]+(?=")|\S+)', 'match');
    inputs = [{object}, strcat('-L', folders), {'-lcudart_static'}, system_libraries];
end

function remove_folder(folder)
    for name = twinbench.internal.list_folder(folder)
        twinbench.internal.remove_file(fullfile(folder, name{1}));
    end
    [~] = rmdir(folder);
end
