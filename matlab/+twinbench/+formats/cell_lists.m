classdef cell_lists
    %CELL_LISTS Tables as lists of cells, as Table Transformer writes them.

    methods (Static)

        function lists = from_cells(tree, nodes)
            %FROM_CELLS Read the lists of cells at NODES of a JsonTree, as a cell column; [] for a faulty one.
            %   Each is a struct. Its html has the texts as one row, which is then read like any table. Its
            %   cells has a row for each: row and column from 0, rowspan, colspan, and the box or NaN.
            [cells, table] = tree.children(nodes);
            [first_row, height] = extents(tree, tree.member(cells, 'row_nums'));
            [first_column, width] = extents(tree, tree.member(cells, 'column_nums'));
            given = tree.member(cells, 'bbox');
            boxes = tree.matrices(given, 4);
            kinds = tree.kinds(given);
            has_no_box = kinds == ' ' | kinds == 'z' | (kinds == '[' & tree.counts(given) == 0);
            texts = tree.member(cells, 'cell_text');
            texts(texts == 0) = tree.member(cells(texts == 0), 'cell text');
            is_sound = height > 0 & width > 0 & (has_no_box | all(abs(boxes) <= largest(), 2)) & ...
                ismember(tree.kinds(texts), '"z ');

            counts = tree.counts(nodes);
            columns = mat2cell([first_row, first_column, height, width, boxes], counts, 8);
            texts = mat2cell(escaped(tree.texts(texts)), counts, 1);
            html = cellfun(@as_table, texts, 'UniformOutput', false);
            lists = num2cell(struct('html', html, 'cells', columns));
            lists(table(~is_sound)) = {[]};
        end

    end
end

function value = largest()
    value = 1e9;
end

function [first, span] = extents(tree, lists)
    % The lowest number of each list, and how many there are up to its highest; 0 if it is faulty.
    % One number alone is a list too, since MATLAB writes it so.
    [nodes, owner] = tree.children(lists .* (tree.kinds(lists) == '['));
    alone = twinbench.core.groups.where(tree.kinds(lists) == 'n');
    [numbers, owner] = deal(tree.numbers([nodes; lists(alone, 1)]), [owner; alone]);
    is_odd = ~(numbers >= 0 & numbers <= largest() & mod(numbers, 1) == 0);
    % Of several assignments the last holds.
    [numbers, order] = sort(numbers);
    [first, last] = deal(zeros(size(lists)), -ones(size(lists)));
    last(owner(order)) = numbers;
    first(flipud(owner(order))) = flipud(numbers);
    span = last - first + 1;
    span(owner(is_odd)) = 0;
end

function texts = escaped(texts)
    % Besides markup and a line end, these are the signs of Markdown and of XML's attributes.
    for letter = ['&<|=', char(13)]
        texts = strrep(texts, letter, sprintf('&#%d;', double(letter)));
    end
end

function html = as_table(texts)
    html = '<table></table>';
    if ~isempty(texts)
        html = ['<table><tr><td>', strjoin(texts', '</td><td>'), '</td></tr></table>'];
    end
end
