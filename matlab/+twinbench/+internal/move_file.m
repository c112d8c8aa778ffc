function move_file(source, target)
    %MOVE_FILE Rename exactly one file, replacing any file at TARGET.
    %   A failure raises twinbench:file:write with the bare reason, for the caller to word.

    if twinbench.internal.is_octave()
        % Octave's MOVEFILE hands the names to a shell, which would interpret them.
        [status, reason] = rename(source, target);
        moved = status == 0;
    else
        twinbench.internal.refuse_wildcard(source);
        [moved, reason] = movefile(source, target, 'f');
    end
    if ~moved
        error('twinbench:file:write', '%s', reason);
    end
end
