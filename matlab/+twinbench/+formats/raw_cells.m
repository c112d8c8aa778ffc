classdef raw_cells
    %RAW_CELLS Cells as a source lists them, which may overlap or leave gaps.
    %   They are columns: table, place (row and column, from 0), spans (a cell with one below 1 covers
    %   nothing), is_odd (a span that made no sense was taken as 1) and texts.

    methods (Static)

        function cells = of_table(place, spans, texts)
            %OF_TABLE One table's cells.
            cells = struct('table', ones(numel(texts), 1), 'place', place, 'spans', spans, ...
                           'is_odd', false(numel(texts), 1), 'texts', {reshape(texts, [], 1)});
        end

        function cells = of_rows(row_table, counts, texts)
            %OF_ROWS Cells without spans. Each row has its table, and its count of the TEXTS.
            [row, column] = twinbench.core.groups.expand(zeros(size(counts)), counts);
            number = twinbench.core.groups.place_in_run(row_table) - 1;
            cells = twinbench.formats.raw_cells.of_table([number(row, 1), column], ones(numel(row), 2), ...
                                                         texts);
            cells.table = row_table(row, 1);
        end

        function cells = of_ranges(first, stop, texts)
            %OF_RANGES One table whose cells end before STOP, moved to start at row and column 0.
            covering = first(all(stop > first, 2), :);
            place = first;
            if ~isempty(covering)
                place = first - min(covering, [], 1);
            end
            cells = twinbench.formats.raw_cells.of_table(place, stop - first, texts);
        end

        function [spans, is_odd] = sound_spans(spans, rows_left)
            %SOUND_SPANS Written spans, cut at the last row. IS_ODD marks the cells with one taken as 1.
            largest_span = 1000;  % as in HTML
            is_sound = spans >= 1 & spans <= largest_span;
            spans(~is_sound) = 1;
            spans(:, 1) = min(spans(:, 1), rows_left);
            is_odd = ~all(is_sound, 2);
        end

        function cells = joined(parts, tables)
            %JOINED Join a cell of lists of cells. TABLES has, for each, the new numbers of its tables.
            for k = 1:numel(parts)
                parts{k}.table = tables{k}(parts{k}.table, 1);
            end
            parts = [twinbench.formats.raw_cells.of_table(zeros(0, 2), zeros(0, 2), {}), parts{:}];
            cells = struct('table', vertcat(parts.table), 'place', vertcat(parts.place), ...
                           'spans', vertcat(parts.spans), 'is_odd', vertcat(parts.is_odd), ...
                           'texts', {reshape(vertcat(parts.texts), [], 1)});
        end

        function cells = keeping(cells, kept)
            %KEEPING The marked cells.
            cells = twinbench.core.groups.take(cells, kept);
        end

    end
end
