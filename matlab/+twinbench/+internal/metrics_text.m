function text = metrics_text(protocol, keys, values)
    %METRICS_TEXT Lay metrics out as plain text: a list, then the grids.
    %   Keys of the form row/column make a grid where two or more rows have the same columns.

    cells = arrayfun(@twinbench.internal.number_text, values, 'UniformOutput', false);
    row_of = regexp(keys, '^.+(?=/)', 'match', 'once');
    name_of = regexprep(keys, '^.*/', '');
    [row_names, row] = twinbench.internal.unique_stable(row_of);
    members = accumarray(row, (1:numel(keys))', [], @(k) {sort(k)'});
    headings = cellfun(@(k) strjoin(name_of(k), '/'), members, 'UniformOutput', false);
    headings(cellfun('isempty', row_names)) = {''};
    [grid_names, grid] = twinbench.internal.unique_stable(headings);

    blocks = {};
    listed = true(size(keys));
    for g = find(accumarray(grid, 1) > 1 & ~cellfun('isempty', grid_names))'
        places = vertcat(members{grid == g});
        listed(places) = false;
        blocks{end + 1} = grid_text(row_names(grid == g), name_of(places(1, :)), ...
                                    reshape(cells(places), size(places))); %#ok<AGROW>
    end
    if any(listed)
        list = twinbench.internal.aligned([{'metric', protocol}; keys(listed)', cells(listed)']);
        blocks = [{list}, blocks];
    end
    text = strjoin(blocks, [newline, newline]);
end

function text = grid_text(row_names, column_names, cells)
    most_rows = 100;
    shown = 1:min(numel(row_names), most_rows);
    text = twinbench.internal.aligned([{''}, column_names; row_names(shown), cells(shown, :)]);
    if numel(row_names) > most_rows
        text = sprintf('%s\nand %d more rows', text, numel(row_names) - most_rows);
    end
end
