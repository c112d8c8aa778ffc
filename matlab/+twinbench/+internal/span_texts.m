function texts = span_texts(bytes, starts, counts)
    %SPAN_TEXTS Stretches of UTF-8 bytes as a cell column of char rows; '' for an empty one.

    texts = cell(0, 1);
    if isempty(counts)
        return
    end
    [span, index] = twinbench.internal.expand(starts, counts);
    joined = reshape(bytes(index), 1, []);
    texts = mat2cell(char(joined), 1, counts(:))';
    texts(counts == 0) = {''};
    if ~twinbench.internal.is_octave()
        wide = unique(span(joined > 127));
        texts(wide) = cellfun(@(text) twinbench.internal.from_utf8(uint8(text)), texts(wide), ...
                              'UniformOutput', false);
    end
end
