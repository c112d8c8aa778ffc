function write_whole(path, bytes)
    %WRITE_WHOLE Write a file whole or not at all, so that a failure leaves an earlier one intact.
    %   BYTES is uint8, or char to be written as UTF-8.

    if ischar(bytes)
        bytes = twinbench.internal.to_utf8(bytes);
    end
    twinbench.internal.replace_file(path, @(draft) write_draft(draft, bytes));
end

function write_draft(draft, bytes)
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
