classdef grid_drawings
    %GRID_DRAWINGS Draw a true grid beside a predicted one.

    methods (Static)

        function drawing = draw_grids(cells, tables, item, outcome)
            %DRAW_GRIDS Put the first of two TABLES on the left, and one slot between them. 0 is none.
            shapes = [0, 0; cells.shape];
            [truth, pred] = deal(shapes(tables(1) + 1, :), shapes(tables(2) + 1, :));
            drawing.item = item;
            drawing.caption = sprintf('%s: %d by %d true, %d by %d predicted', outcome, truth, pred);
            drawing.size = slot_size() .* [truth(2) + 1 + pred(2), max([truth(1), pred(1), 1])];
            drawing.layers = [grid_layer('truth', cells, tables(1), 0), ...
                              grid_layer('prediction', cells, tables(2), truth(2) + 1)];
        end

    end
end

function layer = grid_layer(role, cells, table, left)
    drawn_cells = 500;
    drawn = find(cells.table == table, drawn_cells);
    corner = cells.place(drawn, [2, 1]) + [left, 0];
    height = cells.shape(max(table, 1), 1);
    corner(:, 2) = mod(corner(:, 2), height);
    far_corner = min(corner + cells.spans(drawn, [2, 1]), [Inf, height]);
    layer = twinbench.kit.drawings.box_layer(role, [corner .* slot_size(), far_corner .* slot_size()]);
end

function pixels = slot_size()
    pixels = [60, 20];
end
