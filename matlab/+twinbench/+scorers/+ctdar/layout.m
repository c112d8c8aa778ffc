classdef layout
    %LAYOUT The tables and cells of many pages, as validated columns.

    methods (Static)

        function layout = make_layout(sources, table_page, tables, cell_table, cells, spans, run)
            %MAKE_LAYOUT Tables by page and cells by table, each in document order, as validated columns.
            %   SOURCES names each page. TABLES and CELLS have points that lie end to end, and the count for
            %   each. The layout also has is_negative, which marks the cells that occupy a row or column
            %   before 0, and grid_sizes, the numbers of rows and columns of each cell's table.

            tables.source_of = @(k) sources{table_page(k)};
            cells.source_of = @(k) sources{table_page(cell_table(k))};
            layout = struct('sources', {sources}, 'table_page', table_page, 'tables', tables, ...
                            'cell_table', cell_table, 'cells', cells, 'spans', spans);
            layout.is_negative = any(spans(:, 1:2) < 0, 2) & all(spans(:, 3:4) >= spans(:, 1:2), 2);
            layout.grid_sizes = zeros(0, 2);
            if ~isempty(spans)
                reach = max(max(spans(:, 1:2), spans(:, 3:4)) + 1, 1);
                sizes = [accumarray(cell_table, reach(:, 1), [], @max), ...
                         accumarray(cell_table, reach(:, 2), [], @max)];
                layout.grid_sizes = sizes(cell_table, :);
            end

            faulty = layout.is_negative & any(spans(:, 1:2) + layout.grid_sizes < 0, 2);
            message = ['%s: the cell at row %d, column %d lies before the table even when counted ', ...
                       'back from its end. Number rows and columns from 0.'];
            run.refuse('ctdar:index', faulty, @(k) sprintf(message, cells.source_of(k), spans(k, 1:2)));
            % A check goes on with a span that occupies nothing.
            layout.spans(faulty, :) = repmat([0 0 -1 -1], nnz(faulty), 1);
            layout.is_negative(faulty) = false;
        end

        function layout = measured(layout)
            %MEASURED A layout whose tables and cells have their bounding boxes and areas.

            layout.tables = twinbench.kit.polygons.measure_outlines(layout.tables);
            layout.cells = twinbench.kit.polygons.measure_outlines(layout.cells);
        end

    end
end
