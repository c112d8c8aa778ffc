function replace_file(path, write_draft)
    %REPLACE_FILE Let WRITE_DRAFT(DRAFT_PATH) write a file beside PATH, then move it into place.

    [folder, ~, extension] = fileparts(path);
    [~, unique_name] = fileparts(tempname());
    draft = fullfile(folder, ['.', unique_name, '.part', extension]);
    remover = onCleanup(@() remove_if_there(draft));
    try
        if isfolder(path)
            error('twinbench:file:write', 'it is a folder');
        end
        if ~isempty(folder) && ~isfolder(folder)
            mkdir(folder);
        end
        write_draft(draft);
        move(draft, path);
    catch failure
        error('twinbench:file:write', 'Cannot write %s: %s.', path, failure.message);
    end
end

function move(source, target)
    if twinbench.internal.is_octave()
        % Octave's MOVEFILE hands the names to a shell, which would interpret them.
        [status, reason] = rename(source, target);
        moved = status == 0;
    else
        [moved, reason] = movefile(source, target, 'f');
    end
    if ~moved
        error('twinbench:file:write', '%s', reason);
    end
end

function remove_if_there(path)
    if isfile(path)
        delete(path);
    end
end
