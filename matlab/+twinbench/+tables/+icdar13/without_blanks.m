function text = without_blanks(texts)
    %WITHOUT_BLANKS A cell of texts as the lines of one char row, with no other ASCII white space.

    counts = cellfun('length', texts(:)) + 1;
    pieces = [reshape(texts, 1, []); repmat({' '}, 1, numel(texts))];
    text = [char(zeros(1, 0)), pieces{:}];
    units = uint16(text);
    kept = units ~= 32 & (units < 9 | units > 13);
    text(cumsum(counts)) = newline;
    kept(cumsum(counts)) = true;
    text = text(kept);
end
