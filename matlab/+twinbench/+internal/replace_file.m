function replace_file(path, write_draft)
    %REPLACE_FILE Let WRITE_DRAFT(DRAFT_PATH) write a file beside PATH, then move it into place.

    [folder, ~, extension] = fileparts(path);
    [~, unique_name] = fileparts(tempname());
    draft = fullfile(folder, ['.', unique_name, '.part', extension]);
    remover = onCleanup(@() twinbench.internal.remove_file(draft));
    try
        if isfolder(path)
            error('twinbench:file:write', 'it is a folder');
        end
        if ~isempty(folder) && ~isfolder(folder)
            mkdir(folder);
        end
        write_draft(draft);
        twinbench.internal.move_file(draft, path);
    catch failure
        error('twinbench:file:write', 'Cannot write %s: %s.', path, failure.message);
    end
end
