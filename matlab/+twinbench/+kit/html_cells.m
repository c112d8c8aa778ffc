classdef html_cells
    %HTML_CELLS Where each cell lies in its table's grid, and what text it has.

    methods (Static)

        function cells = make_cells(table, place, spans, codes, counts, total)
            %MAKE_CELLS Gather placed cells of TOTAL tables, in the order of those, with their texts.
            %   CODES has the texts end to end, and COUNTS their lengths. Each cell has table, place (row
            %   and column, from 0; row -1 stands for the last), spans, text_start and text_count within
            %   text, and a row of boxes (x0, y0, x1, y1, or NaN; no rows if no table has boxes). Each table
            %   has count, shape, has_loose (a cell that is in no row), and slots: those of its grid, or
            %   those that its cells cover if they are more.
            cells = struct('table', table, 'place', place, 'spans', spans, 'text', codes, ...
                           'text_start', twinbench.core.groups.starts_of(counts), 'text_count', counts, ...
                           'boxes', zeros(0, 4), 'count', twinbench.core.groups.sum_by(table, 1, total));
            reach = [zeros(total, 2); place + spans];
            owner = [(1:total)'; table];
            cells.shape = [accumarray(owner, reach(:, 1), [total, 1], @max), ...
                           accumarray(owner, reach(:, 2), [total, 1], @max)];
            covered = twinbench.core.groups.sum_by(table, prod(spans, 2), total);
            cells.slots = max(covered, prod(cells.shape, 2));
            cells.has_loose = false(total, 1);
        end

        function listed = listed_cells(markup, lists)
            %LISTED_CELLS Gather the cells that the first documents list; one that is no list has [].
            %   Each has element (the td that holds its text), place, spans and a row of boxes. A document
            %   has_boxes if it is a list, and each of its cells has a box.
            is_list = false(size(markup.is_page));
            is_list(1:numel(lists)) = cellfun('size', lists, 2) > 0;
            cells = vertcat(zeros(0, 8), lists{is_list(1:numel(lists))});
            element = twinbench.core.groups.where(is_list(markup.document, 1) & markup.named('td'));
            is_list(markup.document(element(isnan(cells(:, 5))))) = false;
            listed = struct('element', element, 'place', cells(:, 1:2), 'spans', cells(:, 3:4), ...
                            'boxes', cells(:, 5:8), 'has_boxes', is_list);
        end

        function cells = lay_out(markup, listed, roots, is_whole, joins_rows)
            %LAY_OUT Place the cells below ROOTS, or if IS_WHOLE all those of their documents.
            %   ROOTS has a row for each pair. Pair k has the true table 2k - 1 and the predicted 2k.
            %   A table past grid_slots loses its spans. A cell that is in no row opens one, or if it
            %   JOINS_ROWS it joins the latest. CELLS is as from MAKE_CELLS.

            roots = reshape(roots', [], 1);
            total = numel(roots);
            [first, sizes] = deal(roots, markup.sizes(roots));
            if is_whole
                [first, sizes] = documents_of(markup, roots);
            end
            [table, element] = twinbench.core.groups.expand(first, sizes);
            [table, element, row, is_loose] = rows_of(markup, table, element, joins_rows);
            own = twinbench.core.groups.find_sorted(element, listed.element);
            [is_listed, own] = deal(own > 0, own(own > 0, 1));
            spans = max(markup.spans(element, :), 1);
            spans(is_listed, :) = listed.spans(own, :);
            covered = twinbench.core.groups.sum_by(table, prod(spans, 2), total);
            spans(covered(table) > twinbench.core.catalog.limit('grid_slots'), :) = 1;

            % Where row -1 has no last row to stand for, it is row 0.
            has_height = twinbench.core.groups.sum_by(table, row + spans(:, 1) > 0, total) > 0;
            row(~has_height(table)) = 0;
            place = [row, twinbench.kit.html_cells.free_columns(table, row + 1, max(spans .* ~is_listed, 1))];
            place(is_listed, :) = listed.place(own, :);
            [text, start, count] = cell_texts(markup, element);
            cells = twinbench.kit.html_cells.make_cells(table, place, spans, text, count, total);
            cells.text_start = start;
            cells.slots = max(covered, cells.slots);
            cells.has_loose(table(is_loose)) = true;
            if ~isempty(own)
                cells.boxes = NaN(numel(table), 4);
                cells.boxes(is_listed, :) = listed.boxes(own, :);
            end
        end

        function column = free_columns(table, row, spans, stops_short)
            %FREE_COLUMNS Start each cell, in reading order, at the first free column of its row.
            %   A column is busy while a cell from above spans it. A wide cell runs over such a column,
            %   or with STOPS_SHORT ends before it.
            %   The naive twin is _grid in tests/naive/html_tables.py.
            stops_short = nargin > 3 && stops_short;
            [height, width] = deal(spans(:, 1), spans(:, 2));
            before = cumsum(width) - width;
            column = before - cummax(before .* twinbench.core.groups.opens_run(table, row));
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
                if stops_short && width(k) > 1
                    width(k) = find([busy_until(free + 2:free + width(k)) > last; true], 1);
                end
                if height(k) > 1
                    covered = free + 1:free + width(k);
                    busy_until(covered) = max(busy_until(covered), last + height(k));
                end
                free = free + width(k);
            end
        end

        function counts = count_texts(markup)
            %COUNT_TEXTS Count the cells of each document by their text. White space alone is none.
            %   COUNTS has cells, filled (those that have text), padded (those of them that start or end
            %   with white space) and has_stray (text in a table but in no cell, or the reverse).
            [is_blank, through] = visible(markup);
            cells = markup.outermost(markup.named('td', 'th'));
            tables = markup.outermost(markup.named('table'));
            [start, stop] = deal(markup.open(cells, 1), markup.close(cells, 1));
            in_cell = through(stop, 1) - through(start, 1);
            in_table = through(markup.close(tables, 1), 1) - through(markup.open(tables, 1), 1);
            is_filled = in_cell > 0;
            is_padded = is_filled & (is_blank(start + 1, 1) | is_blank(stop - 1, 1));
            [owner, total] = deal(markup.document(cells, 1), numel(markup.is_page));
            counts.cells = twinbench.core.groups.sum_by(owner, 1, total);
            counts.filled = twinbench.core.groups.sum_by(owner, is_filled, total);
            counts.padded = twinbench.core.groups.sum_by(owner, is_padded, total);
            counts.has_stray = twinbench.core.groups.sum_by(owner, in_cell, total) ~= ...
                twinbench.core.groups.sum_by(markup.document(tables, 1), in_table, total);
        end

        function markup = trimmed(markup)
            %TRIMMED The markup without the white space before and after each cell's text.
            [is_blank, through] = visible(markup);
            cells = markup.outermost(markup.named('td', 'th'));
            [start, stop] = deal(markup.open(cells, 1), markup.close(cells, 1));
            [own, index] = twinbench.core.groups.expand(start, stop - start);
            is_outer = through(index) == through(start(own)) | through(index) == through(stop(own));
            kept = true(size(is_blank));
            kept(index(is_outer & is_blank(index))) = false;
            markup = markup.keeping(kept);
        end

    end
end

function [is_blank, through] = visible(markup)
    % Mark the white space among the tokens, and count the other characters up to each.
    no_break_space = 160;
    tokens = reshape(markup.tokens, [], 1);
    is_blank = tokens <= int32(32) | tokens == int32(no_break_space);
    through = cumsum(~is_blank & tokens < int32(markup.first_tag));
end

function [first, sizes] = documents_of(markup, roots)
    % The first element of each root's document, and how many it has; 0 has none.
    counts = twinbench.core.groups.sum_by(markup.document, 1, numel(markup.is_page));
    starts = twinbench.core.groups.starts_of(counts);
    document = markup.document(roots(roots > 0));
    [first, sizes] = deal(zeros(size(roots)));
    first(roots > 0) = starts(document);
    sizes(roots > 0) = counts(document);
end

function [table, element, row, is_loose] = rows_of(markup, table, element, joins_rows)
    % The cells among the elements: each one's table, element, row and whether it is loose.
    % A row that a loose cell opens lasts until the next tag of a row or of a group of rows.
    [is_part, is_row] = deal(markup.named('td', 'th', 'tr'), markup.named('tr'));
    [table, element] = deal(table(is_part(element), 1), element(is_part(element), 1));
    [is_row, offset] = deal(is_row(element, 1), table * numel(markup.tokens));
    is_loose = markup.open(element, 1) + offset > cummax((markup.close(element, 1) + offset) .* is_row);
    opens = is_row;
    if ~joins_rows
        is_new = twinbench.core.groups.opens_run(table, is_loose, markup.row_tags(element));
        opens = is_row | (is_loose & is_new);
    end
    line = cumsum(opens);
    row = line - 1 - cummax((line - opens) .* twinbench.core.groups.opens_run(table));
    [table, element] = deal(table(~is_row, 1), element(~is_row, 1));
    [row, is_loose] = deal(row(~is_row, 1), is_loose(~is_row, 1));
end

function [text, start, count] = cell_texts(markup, element)
    % Each run of tags becomes one blank; a cell's text lies between those of its own tags.
    is_tag = markup.tokens >= markup.first_tag;
    kept = ~is_tag | twinbench.core.groups.opens_run(is_tag);
    through = cumsum(kept);
    text = markup.tokens(kept, 1);
    text(is_tag(kept)) = 32;
    start = through(markup.open(element, 1), 1) + 1;
    count = max(through(markup.close(element, 1), 1) - start, 0);
end
