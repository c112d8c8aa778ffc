classdef html_cells
    %HTML_CELLS Where each cell lies in its table's grid, and what text it has.

    methods (Static)

        function cells = lay_out(markup, roots)
            %LAY_OUT Where each cell below ROOTS lies in its table's grid, and what text it has.
            %   Each cell has table, place (row and column, from 0), spans, and text_start and text_count
            %   within text. Each table has count, shape, and slots: those of its grid, or those that its
            %   cells cover if they are more. A table that covers too many slots loses its spans.
            %   ROOTS has a row for each pair. Pair k has the true table 2k - 1 and the predicted 2k.

            roots = reshape(roots', [], 1);
            total = numel(roots);
            [table, element] = twinbench.core.groups.expand(roots, markup.sizes(roots));
            is_cell = markup.named('td', 'th');
            is_part = is_cell | markup.named('tr');
            table = table(is_part(element), 1);
            element = element(is_part(element), 1);
            is_cell = is_cell(element, 1);
            % A cell before any tr starts a row, as a tr does.
            opens_table = twinbench.core.groups.opens_run(table);
            line = cumsum(opens_table | ~is_cell);
            row = line - cummax(line .* opens_table);
            [table, element] = deal(table(is_cell, 1), element(is_cell, 1));
            [line, row] = deal(line(is_cell, 1), row(is_cell, 1));

            spans = max(markup.spans(element, :), 1);
            covered = twinbench.core.groups.sum_by(table, prod(spans, 2), total);
            spans(covered(table) > twinbench.core.catalog.limit('grid_slots'), :) = 1;
            cells.table = table;
            cells.place = [row, columns_of(table, line, row, spans)];
            cells.spans = spans;
            reach = [zeros(total, 2); cells.place + spans];
            owner = [(1:total)'; table];
            cells.shape = [accumarray(owner, reach(:, 1), [], @max), ...
                           accumarray(owner, reach(:, 2), [], @max)];
            cells.count = twinbench.core.groups.sum_by(table, 1, total);
            cells.slots = max(covered, prod(cells.shape, 2));

            % Each run of tags becomes one blank; a cell's text lies between those of its own tags.
            is_tag = markup.tokens >= markup.first_tag;
            kept = ~is_tag | twinbench.core.groups.opens_run(is_tag);
            through = cumsum(kept);
            cells.text = markup.tokens(kept, 1);
            cells.text(is_tag(kept)) = 32;
            cells.text_start = through(markup.open(element, 1), 1) + 1;
            cells.text_count = max(through(markup.close(element, 1), 1) - cells.text_start, 0);
        end

    end
end

function column = columns_of(table, line, row, spans)
    % Start each cell at the first free column of its row. LINE numbers the rows of all tables.
    % A column is busy while a cell from above spans it.
    % The naive twin is _grid in tests/naive/html_tables.py.
    [height, width] = deal(spans(:, 1), spans(:, 2));
    before = cumsum(width) - width;
    column = before - cummax(before .* twinbench.core.groups.opens_run(line));
    % Only the rows that a rowspan touches need a search for free columns.
    order = table * 2^32 + row;
    searched = twinbench.core.groups.where(order < cummax((order + height) .* (height > 1)));
    % A column is busy up to a value of ORDER, which the next table is past.
    busy_until = zeros(2 * twinbench.core.catalog.limit('grid_slots') + 2, 1);
    last = -1;
    for k = searched'
        if order(k) ~= last
            free = column(k);
            last = order(k);
        end
        while busy_until(free + 1) > last
            free = free + 1;
        end
        column(k) = free;
        if height(k) > 1
            covered = free + 1:free + width(k);
            busy_until(covered) = max(busy_until(covered), last + height(k));
        end
        free = free + width(k);
    end
end
