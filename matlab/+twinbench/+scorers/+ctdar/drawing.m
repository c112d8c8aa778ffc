classdef drawing
    %DRAWING Draw a page of cTDaR so that one cause stands out.

    methods (Static)

        function drawn = draw_page(scored, blame, page, name)
            %DRAW_PAGE Draw all tables and cells of a page. Those that do not have the cause are faint.
            [data, tables] = deal(scored.detail.data, blame.tables);
            [is_true, is_pred] = deal(data.truth.table_page == page, data.pred_page == page);
            caption = twinbench.kit.region_causes.describe(tables, is_true, is_pred, name, ...
                                                           scored.score(page));
            [true_marks, pred_marks] = deal(false(size(is_true)), false(size(is_pred)));
            count = size(data.truth.spans, 1);
            cell_marks = false(count + size(data.pred.spans, 1), 1);
            if ~isempty(blame.cells) && any(strcmp({blame.cells.mends.name}, name))
                mend = blame.cells.mends(strcmp({blame.cells.mends.name}, name));
                [cells, figures] = marked_cells(blame.cells, mend, page);
                cell_marks(cells) = true;
                caption = [caption, figures];
            else
                words = {tables.truth(is_true, 1), tables.pred(is_pred, 1), name};
                [true_marks(is_true), pred_marks(is_pred)] = twinbench.kit.region_causes.in_focus(words{:});
            end

            layers = [layers_of('truth', data.truth, is_true, true_marks, cell_marks(1:count, 1)), ...
                      layers_of('prediction', data.pred, is_pred, pred_marks, cell_marks(count + 1:end, 1))];
            drawn = struct('layers', layers([1, 2, 5, 6, 3, 4, 7, 8]), 'caption', caption, 'picture', '', ...
                           'item', data.pages{page});
            source = data.truth.sources{page};
            for ending = {'.jpg', '.jpeg', '.png', '.tif', '.tiff'}
                if isempty(drawn.picture) && isfile(source)
                    file = [drawn.item, ending{1}];
                    drawn.picture = twinbench.formats.files.find_file(fileparts(source), file);
                end
            end
        end

    end
end

function [marked, figures] = marked_cells(blame, mend, page)
    % The page's cells that show the cause, with their partners, and their figures in words.
    cells = mend.cells(blame.page(mend.cells, 1) == page, 1);
    marked = [cells; nonzeros(blame.partner(cells, 1))];
    relations = twinbench.core.grammar.counted(nnz(mend.page == page), 'relation');
    if strcmp(mend.name, 'cell overlap')
        figures = sprintf(' Cell overlap: %s lost by %s, median IoU %s.', relations, ...
                          twinbench.core.grammar.counted(numel(cells), 'cell'), ...
                          twinbench.kit.region_causes.cut_to_three(median(blame.iou(cells))));
    else
        figures = sprintf(' %s%s: %s missed or false.', upper(mend.name(1)), mend.name(2:end), relations);
    end
end

function layers = layers_of(role, layout, mine, marks, cells)
    % Two faint layers, and then two strong ones.
    layers = [layer_of(role, layout.tables, mine & ~marks, true), ...
              layer_of(role, layout.cells, mine(layout.cell_table, 1) & ~cells, true), ...
              layer_of(role, layout.tables, marks, false), layer_of(role, layout.cells, cells, false)];
end

function layer = layer_of(role, outlines, chosen, is_faint)
    chosen = chosen & outlines.count > 0;
    [shape, point] = twinbench.core.groups.expand(outlines.start(chosen), outlines.count(chosen));
    layer = twinbench.kit.drawings.layer(role, 'polygon', outlines.points(point, :), shape, {}, is_faint);
end
