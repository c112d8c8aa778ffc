function texts = split_lines(text)
    %SPLIT_LINES The lines of a char row that ends with a newline, as a cell column.

    ends = find(text == newline);
    counts = diff([0, ends]) - 1;
    texts = reshape(mat2cell(reshape(text(text ~= newline), 1, []), 1, counts), [], 1);
end
