function note_block(path, span, written, asked)
    %NOTE_BLOCK Note a block that is about to be written, if its lines would not show its end.
    %   SPAN is its first byte offset and the one after its last. See KEEP_WHOLE_BLOCKS.

    covers = @(ids) twinbench.nlvd.internal.covers_queries(ids, asked);
    if covers(written) && (isempty(written) || ~covers(written(1:end - 1)))
        return
    end
    [journal, header] = twinbench.nlvd.internal.journal_of(path);
    [file, reason] = fopen(journal, 'a');
    if file < 0
        error('twinbench:file:write', 'Cannot write %s: %s.', journal, reason);
    end
    closer = onCleanup(@() fclose(file));
    fseek(file, 0, 'eof');
    start = ftell(file);
    entry = sprintf('%d %d\n', span);
    if start == 0
        entry = [header, entry];
    end
    fwrite(file, entry, 'uint8');
    if fseek(file, 0, 'eof') ~= 0 || ftell(file) ~= start + numel(entry)
        error('twinbench:file:write', 'Cannot write %s: the disk may be full.', journal);
    end
end
