function text = csv_text(headings, columns)
    %CSV_TEXT CSV for spreadsheets, in which users' text stays text.
    %   COLUMNS is a cell of equally long columns, each numeric or a cell of text. All text is
    %   quoted, and NaN is an empty cell.

    cells = cellfun(@column_cells, reshape(columns, 1, []), 'UniformOutput', false);
    cells = [column_cells(headings)'; [cells{:}]]';
    pieces = [reshape(cells, 1, []); repmat({','}, 1, numel(cells))];
    pieces(2, size(cells, 1):size(cells, 1):end) = {newline};
    text = [pieces{:}];
end

function cells = column_cells(column)
    if iscell(column)
        % Quotes alone do not stop a spreadsheet from running a cell as a formula.
        guarded = regexprep(column(:), '^( *[-=+@\t\r])', '''$1');
        cells = strcat({'"'}, strrep(guarded, '"', '""'), {'"'});
    else
        cells = reshape(regexp(sprintf('%.15g ', column), '\S+', 'match'), [], 1);
        cells(isnan(column)) = {''};
    end
end
