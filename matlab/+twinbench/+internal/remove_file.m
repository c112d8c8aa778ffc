function remove_file(path)
    %REMOVE_FILE Delete exactly one file, if it is there.
    %   A failure raises twinbench:file:write with the bare reason, for the caller to word.

    if ~isfile(path)
        return
    end
    if twinbench.internal.is_octave()
        % Octave's DELETE reads brackets in a path as a pattern.
        [~, ~] = unlink(path);
    else
        twinbench.internal.refuse_wildcard(path);
        delete(path);
    end
    % MATLAB's DELETE only warns when it fails.
    if isfile(path)
        error('twinbench:file:write', '%s cannot be deleted', path);
    end
end
