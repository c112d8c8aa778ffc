classdef spans
    %SPANS Lay the cells of many tables out on grids.

    methods (Static)

        function slots = expand_spans(table_of, spans)
            %EXPAND_SPANS Lay cells out on grids whose size does not depend on their indices.
            %   Each table is cut only where a cell starts or ends. The rows between two cuts form one
            %   band, as do the columns, and a slot is a row band by a column band. All positions in a
            %   slot hold the same cells, so a span of a billion rows costs no more than a span of one.
            %
            %   TABLE_OF is the table of each cell, from 1. SPANS is n-by-4: start-row, start-col, end-row
            %   and end-col, inclusive. Cells may overlap and indices may be negative; a cell that ends
            %   before it starts covers nothing. First leave out the tables that COVERS_TOO_MUCH marks.
            %
            %   SLOTS.cell, .row and .col are columns with an entry for each slot that a cell covers, by
            %   cell, then row band, then column band. SLOTS.rows and .cols describe the bands: band k
            %   holds the true indices start(k) <= index < stop(k) of table(k). Bands are numbered by table
            %   and then by index. There are start(b) - stop(a) positions between bands a and b of a table.

            cells = covering(spans);
            table_of = reshape(table_of(cells), [], 1);
            [row_bands, top, height] = cut(table_of, spans(cells, 1), spans(cells, 3) + 1);
            [col_bands, left, width] = cut(table_of, spans(cells, 2), spans(cells, 4) + 1);
            [owner, place] = twinbench.core.groups.expand(zeros(size(cells)), height .* width);
            slots.cell = cells(owner, 1);
            slots.row = top(owner, 1) + floor(place ./ width(owner, 1));
            slots.col = left(owner, 1) + mod(place, width(owner, 1));
            slots.rows = row_bands;
            slots.cols = col_bands;
        end

        function marked = covers_too_much(table_of, spans, table_count)
            %COVERS_TOO_MUCH Mark the fewest tables without which the rest are within the limit on slots.

            most_extra_slots = twinbench.core.catalog.limit('extra_slots');
            marked = false(table_count, 1);
            % A cell covers no more slots than positions, which are far quicker to count.
            positions = prod(spans(:, 3:4) - spans(:, 1:2) + 1, 2);
            if sum(abs(positions)) <= most_extra_slots
                return
            end
            cells = covering(spans);
            table_of = reshape(table_of(cells), [], 1);
            [~, ~, height] = cut(table_of, spans(cells, 1), spans(cells, 3) + 1);
            [~, ~, width] = cut(table_of, spans(cells, 2), spans(cells, 4) + 1);
            extra = twinbench.core.groups.sum_by(table_of, height .* width - 1, table_count);
            marked = twinbench.kit.budgets.over_budget(extra, most_extra_slots);
        end

        function message = too_much_message(place)
            %TOO_MUCH_MESSAGE Word the fault of a table that COVERS_TOO_MUCH marks.

            message = sprintf(['%s: spanning cells take the grids past the limit of %d slots. Check ', ...
                               'their end-row and end-col.'], ...
                              place, twinbench.core.catalog.limit('extra_slots'));
        end

        function limit = largest_index()
            %LARGEST_INDEX Readers refuse a row or column beyond this, so that sums of a few are exact.

            limit = twinbench.core.catalog.limit('index');
        end

    end
end

function cells = covering(spans)
    cells = twinbench.core.groups.where(spans(:, 3) >= spans(:, 1) & spans(:, 4) >= spans(:, 2));
end

function [bands, first, counts] = cut(table_of, start, stop)
    % The bands of one axis, and each range's first band and number of bands.
    [cuts, order] = sortrows([table_of, start; table_of, stop]);
    opens = twinbench.core.groups.opens_run(cuts(:, 1), cuts(:, 2));
    band = zeros(numel(order), 1);
    band(order) = cumsum(opens);
    bands.table = cuts(opens, 1);
    bands.start = cuts(opens, 2);
    % A table's last cut opens an empty band, which no cell covers.
    bands.stop = bands.start;
    inner = find(diff(bands.table, 1, 1) == 0);
    bands.stop(inner) = bands.start(inner + 1);
    first = band(1:numel(start), 1);
    counts = band(numel(start) + 1:end, 1) - first;
end
