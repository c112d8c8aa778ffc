classdef layout
    %LAYOUT The tables and cells of many pages, as validated columns.

    methods (Static)

        function layout = make_layout(sources, table_page, tables, cell_table, cells, spans, run)
            %MAKE_LAYOUT Tables by page and cells by table, each in document order, as validated columns.
            %   SOURCES names each page. TABLES and CELLS have points that lie end to end, and the count for
            %   each. The layout also has is_negative, which marks the cells that occupy a row or column
            %   before 0, and grid_sizes, the numbers of rows and columns of each cell's table.
            %
            %   An outline that was set aside has no points, so it still counts but matches nothing. A span
            %   that the reader has set aside is NaN. Such a cell is_unplaced and occupies nothing, as does
            %   one with an index that the published tool cannot place.

            no_span = [0 0 -1 -1];
            is_unplaced = isnan(spans(:, 1));
            spans(is_unplaced, :) = repmat(no_span, nnz(is_unplaced), 1);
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
            run.set_aside('ctdar:index', faulty, @(k) sprintf(message, cells.source_of(k), spans(k, 1:2)));
            layout.spans(faulty, :) = repmat(no_span, nnz(faulty), 1);
            layout.is_unplaced = is_unplaced | faulty;
            layout.is_negative(faulty) = false;
        end

        function layout = measured(layout)
            %MEASURED A layout whose tables and cells have their bounding boxes and areas.

            layout.tables = twinbench.kit.polygons.measure_outlines(layout.tables);
            layout.cells = twinbench.kit.polygons.measure_outlines(layout.cells);
        end

        function [layout, is_tangled] = without_tangles(layout, run)
            %WITHOUT_TANGLES Set aside each page with an outline too tangled to measure, and mark those pages.
            %   The layout comes back measured.

            layout = twinbench.scorers.ctdar.layout.measured(layout);
            page = [layout.table_page; layout.table_page(layout.cell_table, 1)];
            tangled = [layout.tables.count; layout.cells.count] .* ...
                isnan([layout.tables.area(:, 1); layout.cells.area(:, 1)]);
            is_tangled = twinbench.core.groups.sum_by(page, tangled, numel(layout.sources)) > 0;
            if ~any(is_tangled)
                return
            end
            message = ['%s: an outline of %d points is too tangled to measure, so the page is ', ...
                       'unreadable. Check the order of its points, or simplify it.'];
            run.set_aside('tables:outline', is_tangled, ...
                          @(k) sprintf(message, layout.sources{k}, max(tangled(page == k))));
            tables = ~is_tangled(layout.table_page, 1);
            cells = tables(layout.cell_table, 1);
            number = cumsum(tables);
            table_page = layout.table_page(tables, 1);
            layout.spans(layout.is_unplaced, :) = NaN;
            layout = twinbench.scorers.ctdar.layout.make_layout(layout.sources, table_page, ...
                                                                chosen(layout.tables, tables), ...
                                                                number(layout.cell_table(cells, 1), 1), ...
                                                                chosen(layout.cells, cells), ...
                                                                layout.spans(cells, :), run);
            layout = twinbench.scorers.ctdar.layout.measured(layout);
        end

    end
end

function shapes = chosen(outlines, marked)
    owner = twinbench.core.groups.expand([], outlines.count);
    shapes = struct('points', outlines.points(marked(owner), :), 'count', outlines.count(marked, 1));
end
