classdef files
    %FILES Find one file by its name, and read its bytes.

    methods (Static)

        function path = find_file(folder, name)
            %FIND_FILE The file NAME in FOLDER, also with an upper-case extension or .gz added; else ''.

            [parent, stem, extension] = fileparts(name);
            shouted = fullfile(parent, [stem, upper(extension)]);
            for candidate = {name, shouted, [name, '.gz'], [shouted, '.gz'], [shouted, '.GZ']}
                path = fullfile(folder, candidate{1});
                if isfile(path)
                    return
                end
            end
            path = '';
        end

        function require_file(path)
            %REQUIRE_FILE Raise an error unless PATH is a file. It is not opened.

            if isfolder(path)
                error('twinbench:file:missing', '%s is a folder, but a file is needed here.', path);
            end
            if ~isfile(path)
                error('twinbench:file:missing', ...
                      'There is no file %s. Check the path, and that you may read its folder.', path);
            end
        end

        function name = file_name(path)
            %FILE_NAME The last part of a path, with its extension.

            [~, stem, extension] = fileparts(path);
            name = [stem, extension];
        end

        function bytes = read_raw(path, limit)
            %READ_RAW The bytes of a file, unchanged, as a uint8 row.
            %   Of a file over the optional LIMIT, it gives only one byte more than that.

            % FOPEN alone would go on to search the load path for a file of the same name.
            twinbench.formats.files.require_file(path);
            [file, reason] = fopen(path, 'r');
            if file < 0
                error('twinbench:file:read', 'Cannot read %s: %s.', path, reason);
            end
            closer = onCleanup(@() fclose(file));
            fseek(file, 0, 'eof');
            count = ftell(file);
            if nargin > 1
                count = min(count, limit + 1);
            end
            frewind(file);
            bytes = reshape(fread(file, count, '*uint8'), 1, []);
        end

    end
end
