function backup = start_result_file(path, has_content)
    %START_RESULT_FILE Make way for a new result file. BACKUP is where the earlier one went, or ''.

    backup = '';
    journal = twinbench.nlvd.resume.journal_of(path);
    try
        if ~isfolder(fileparts(path))
            mkdir(fileparts(path));
        end
        if has_content
            backup = move_to_backup(path);
            fprintf(2, 'The earlier results are kept as %s.\n', backup);
        end
        twinbench.formats.output.remove_file(journal);
    catch failure
        error('twinbench:file:write', 'Cannot write %s: %s.', path, failure.message);
    end
end

function backup = move_to_backup(path)
    number = 0;
    backup = path;
    while isfile(backup) || isfolder(backup)
        number = number + 1;
        backup = sprintf('%s.bak%d', path, number);
    end
    twinbench.formats.output.move_file(path, backup);
end
