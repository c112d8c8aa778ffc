function text = aligned(cells)
    %ALIGNED A cell matrix of text with the first column flush left and the others flush right.

    widths = cellfun(@character_count, cells);
    padding = arrayfun(@blanks, max(widths, [], 1) - widths, 'UniformOutput', false);
    pieces = cell(size(cells, 1), 3 * size(cells, 2));
    pieces(:, [2, 4:3:end]) = padding;
    pieces(:, [1, 5:3:end]) = cells;
    pieces(:, 3:3:end) = {'  '};
    pieces(:, end) = {newline};
    pieces = pieces';
    text = [pieces{:}];
    text = text(1:end - 1);
end

function count = character_count(text)
    bytes = twinbench.internal.to_utf8(text);
    count = sum(bytes < 128 | bytes >= 192);
end
