classdef output
    %OUTPUT The one way out for finished files, and CSV in which users' text stays text.

    methods (Static)

        function write_whole(path, data)
            %WRITE_WHOLE Write a file whole or not at all, so that a failure leaves an earlier one intact.
            %   DATA is uint8, or char to be written as UTF-8.

            if ischar(data)
                data = twinbench.core.interpreter.to_utf8(data);
            end
            twinbench.formats.output.replace_file(path, @(draft) write_bytes(draft, data));
        end

        function text = csv_text(headings, columns)
            %CSV_TEXT CSV for spreadsheets, in which users' text stays text.
            %   COLUMNS is a cell of equally long columns, each numeric or a cell of text. All text is
            %   quoted, and NaN is an empty cell.

            cells = cellfun(@column_cells, reshape(columns, 1, []), 'UniformOutput', false);
            cells = [column_cells(headings)'; [cells{:}]]';
            pieces = [reshape(cells, 1, []); repmat({','}, 1, numel(cells))];
            pieces(2, size(cells, 1):size(cells, 1):end) = {newline};
            text = [pieces{:}];
        end

        function write_mat(path, variables)
            %WRITE_MAT Save the fields of VARIABLES as a MAT file of version 7, whole or not at all.

            if twinbench.core.interpreter.is_octave()
                % On a full disk, Octave's SAVE cuts the file short and reports nothing.
                bytes = save('-v7', '-', '-struct', 'variables');
                twinbench.formats.output.write_whole(path, uint8(bytes));
            else
                twinbench.formats.output.replace_file(path, @(draft) save_fields(draft, variables));
            end
        end

        function replace_file(path, write_draft)
            %REPLACE_FILE Let WRITE_DRAFT(DRAFT_PATH) write a file beside PATH, then move it into place.

            [folder, ~, extension] = fileparts(path);
            [~, unique_name] = fileparts(tempname());
            draft = fullfile(folder, ['.', unique_name, '.part', extension]);
            remover = onCleanup(@() twinbench.formats.output.remove_file(draft));
            try
                if isfolder(path)
                    error('twinbench:file:write', 'it is a folder');
                end
                if ~isempty(folder) && ~isfolder(folder)
                    mkdir(folder);
                end
                write_draft(draft);
                twinbench.formats.output.move_file(draft, path);
            catch failure
                error('twinbench:file:write', 'Cannot write %s: %s.', path, failure.message);
            end
        end

        function move_file(source, target)
            %MOVE_FILE Rename exactly one file, replacing any file at TARGET.
            %   A failure raises twinbench:file:write with the bare reason, for the caller to word.

            if twinbench.core.interpreter.is_octave()
                % Octave's MOVEFILE hands the names to a shell, which would interpret them.
                [status, reason] = rename(source, target);
                moved = status == 0;
            else
                twinbench.formats.output.refuse_wildcard(source);
                [moved, reason] = movefile(source, target, 'f');
            end
            if ~moved
                error('twinbench:file:write', '%s', reason);
            end
        end

        function remove_file(path)
            %REMOVE_FILE Delete exactly one file, if it is there.
            %   A failure raises twinbench:file:write with the bare reason, for the caller to word.

            if ~isfile(path)
                return
            end
            if twinbench.core.interpreter.is_octave()
                % Octave's DELETE reads brackets in a path as a pattern.
                [~, ~] = unlink(path);
            else
                twinbench.formats.output.refuse_wildcard(path);
                delete(path);
            end
            % MATLAB's DELETE only warns when it fails.
            if isfile(path)
                error('twinbench:file:write', '%s cannot be deleted', path);
            end
        end

        function in_scratch_folder(work)
            %IN_SCRATCH_FOLDER Call WORK(FOLDER) with a new temporary folder, and remove that afterwards.

            folder = tempname();
            mkdir(folder);
            remover = onCleanup(@() twinbench.formats.output.remove_folder(folder));
            work(folder);
        end

        function remove_folder(folder)
            %REMOVE_FOLDER Delete a temporary folder with all that it holds. A failure is no error.

            if twinbench.core.interpreter.is_octave()
                confirm_recursive_rmdir(false, 'local');
            end
            [~] = rmdir(folder, 's');
        end

        function refuse_wildcard(path)
            %REFUSE_WILDCARD Keep MATLAB's DELETE and MOVEFILE from reaching other files through a *.

            if any(path == '*')
                error('twinbench:file:write', 'MATLAB reads * in a path as a pattern; choose another name');
            end
        end

    end
end

function write_bytes(draft, bytes)
    [file, reason] = fopen(draft, 'w');
    if file < 0
        error('twinbench:file:write', '%s', reason);
    end
    fwrite(file, bytes, 'uint8');
    % A full disk may show only when the buffer is flushed, which seeking forces.
    complete = fseek(file, 0, 'eof') == 0 && ftell(file) == numel(bytes);
    if fclose(file) ~= 0 || ~complete
        error('twinbench:file:write', 'the disk may be full');
    end
end

function cells = column_cells(column)
    if iscell(column)
        % Quotes alone do not stop a spreadsheet from running a cell as a formula.
        guarded = regexprep(column(:), '^( *[-=+@\t-\r])', '''$1');
        cells = strcat({'"'}, strrep(guarded, '"', '""'), {'"'});
    else
        cells = reshape(regexp(sprintf('%.15g ', column), '\S+', 'match'), [], 1);
        cells(isnan(column)) = {''};
    end
end

function save_fields(path, variables) %#ok<INUSD>
    save(path, '-struct', 'variables', '-v7');
end
