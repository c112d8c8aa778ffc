classdef compiler
    %COMPILER Turn a binding into a MEX file, with MATLAB's mex or Octave's mkoctfile.

    methods (Static)

        function bytes = compile_mex(source, name)
            %COMPILE_MEX The bytes of the MEX file NAME, compiled from a .cpp or .cu SOURCE.

            scratch = tempname();
            mkdir(scratch);
            remover = onCleanup(@() twinbench.formats.output.remove_folder(scratch));
            % The tools hand paths to a shell, so they get a stub in place of a path that the user chose.
            [~, ~, extension] = fileparts(source);
            stub = fullfile(scratch, ['binding', extension]);
            line = sprintf('#include "%s"\n', strrep(source, filesep, '/'));
            twinbench.formats.output.write_whole(stub, twinbench.core.interpreter.to_utf8(line));
            inputs = {stub};
            if strcmp(extension, '.cu')
                inputs = cuda_inputs(stub, fullfile(scratch, 'binding'));
            end

            output = fullfile(scratch, [name, '.', mexext()]);
            % Fused multiply-adds would make float64 results depend on the processor.
            flags = {'-std=c++17', '-O3', '-ffp-contract=off', '-fno-math-errno', '-pthread'};
            if twinbench.core.interpreter.is_octave()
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
                runtime = runtime_settings();
                mex('-silent', ['CXXFLAGS=$CXXFLAGS ', strjoin(flags, ' ')], 'CXXOPTIMFLAGS=-O3', ...
                    'COMPFLAGS=$COMPFLAGS /std:c++17 /utf-8', runtime{:}, '-outdir', scratch, ...
                    '-output', name, inputs{:});
            end
            bytes = twinbench.formats.files.read_raw(output);
        end

    end
end

function settings = runtime_settings()
    % On Linux, MATLAB loads its own C++ library, which is often too old for the system's compiler. So a
    % MEX file carries a hidden copy. Naming the archive first beats any -lstdc++ among mex's libraries.
    settings = {};
    if isunix() && ~ismac()
        settings = {'LDFLAGS=$LDFLAGS -static-libstdc++ -Wl,--exclude-libs,ALL', ...
                    'LINKLIBS=-l:libstdc++.a $LINKLIBS'};
    end
end

function command = mkoctfile_command(folder, words)
    % mkoctfile leaves its output and temporary files unquoted, so it runs in FOLDER, where their
    % names hold no blank. CD here would drop relative folders from the user's path.
    words = [{folder, fullfile(matlabroot(), 'bin', 'mkoctfile')}, ...
             strrep(words, [folder, filesep], '')];
    quoted = strcat('''', strrep(words, '''', '''\'''''), '''');
    % conda-forge's Octave names compilers that it does not bring along. The system's then stand in.
    stand_ins = {'CC', 'cc'; 'CXX', 'c++'; 'CXXLD', '${CXX:-c++}'};
    command = sprintf('cd %s &&', quoted{1});
    for pair = stand_ins(cellfun(@(name) isempty(getenv(name)), stand_ins(:, 1)), :)'
        command = sprintf('%s { set -- $(%s -p %s); command -v "$1" > /dev/null || export %s="%s"; } &&', ...
                          command, quoted{2}, pair{1}, pair{:});
    end
    command = sprintf('%s TMPDIR=. %s 2>&1', command, strjoin(quoted(2:end), ' '));
end

function inputs = cuda_inputs(stub, stem)
    % An object file and the static CUDA runtime, with which the MEX file loads on any machine.
    if twinbench.core.interpreter.is_octave()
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
