classdef grids
    %GRIDS Turn raw cells into grids that every form of one table shares.

    methods (Static)

        function is_past = too_large(cells, total, splits_spans)
            %TOO_LARGE Mark those of TOTAL tables whose grids are past a limit. No cell may cover nothing.
            slots_per_cell = 10;
            by_table = @(values) twinbench.core.groups.sum_by(cells.table, values, total);
            area = prod(cells.spans, 2);
            shape = twinbench.scorers.doctables.grids.shapes(cells.table, cells.place + cells.spans, total);
            slots = max(prod(shape, 2), by_table(area));
            is_past = slots > twinbench.core.catalog.limit('grid_slots');
            if splits_spans
                [~, lengths] = twinbench.formats.characters.code_points(cells.texts);
                is_past = is_past | ...
                    by_table((area - 1) .* lengths) > twinbench.core.catalog.limit('html_characters');
            end
            spare = max(slots - slots_per_cell * by_table(1), 0) .* ~is_past;
            most = twinbench.core.catalog.limit('sparse_slots', 'doctables');
            is_past = is_past | twinbench.kit.budgets.over_budget(spare, most);
        end

        function shape = shapes(table, reach, total)
            %SHAPES Each table's rows and columns, given how far each of its cells reaches.
            shape = zeros(total, 2);
            if ~isempty(table)
                shape = [accumarray(table, reach(:, 1), [total, 1], @max), ...
                         accumarray(table, reach(:, 2), [total, 1], @max)];
            end
        end

        function [filled, is_lost] = fill(cells, total, splits_spans)
            %FILL Cells that tile their grids, in reading order. IS_LOST marks the given ones that are gone.
            [table, spans] = deal(cells.table, cells.spans);
            shape = twinbench.scorers.doctables.grids.shapes(table, cells.place + spans, total);
            [first, width] = deal(twinbench.core.groups.starts_of(prod(shape, 2)), shape(:, 2));
            slot = first(table, 1) + cells.place(:, 1) .* width(table, 1) + cells.place(:, 2);
            owner = zeros(sum(prod(shape, 2)), 1);
            owner(flipud(slot)) = numel(slot):-1:1;  % Of several assignments the last holds.
            placed = owner(owner > 0, 1);

            % Only a spanning cell can take the slot of a cell that starts later.
            spanning = placed(any(spans(placed, :) > 1, 2), 1);
            [holder, covered] = covered_by(slot, spans, width(table, 1), spanning);
            uses = twinbench.core.groups.sum_by(covered, 1, numel(owner));
            has_clash = ismember(table(spanning), table(holder(uses(covered) > 1)));
            if any(has_clash)
                is_taken = false(size(owner));
                for k = spanning(has_clash)'
                    spans(k, 2) = find([is_taken(slot(k):slot(k) + spans(k, 2) - 1); true], 1) - 1;
                    is_taken(slot(k) + (0:spans(k, 1) - 1)' * width(table(k)) + (0:spans(k, 2) - 1)) = true;
                end
                [holder, covered] = covered_by(slot, spans, width(table, 1), spanning);
            end
            owner(covered) = holder;
            is_lost = owner(slot, 1) ~= (1:numel(slot))';

            reach = cells.place + spans;
            shape = twinbench.scorers.doctables.grids.shapes(table(~is_lost, 1), reach(~is_lost, :), total);
            [own, index] = twinbench.core.groups.expand(zeros(total, 1), prod(shape, 2));
            place = [floor(index ./ shape(own, 2)), mod(index, shape(own, 2))];
            index = first(own, 1) + place(:, 1) .* width(own, 1) + place(:, 2);
            % A free slot gets the empty cell that is put first here.
            [source, slot, spans] = deal(owner(index, 1) + 1, [0; slot], [1, 1; spans]);
            texts = [{''}; twinbench.formats.characters.tidy(twinbench.formats.characters.fold(cells.texts))];
            if splits_spans
                spans(:) = 1;
            end
            filled = twinbench.formats.raw_cells.of_table(place, spans(source, :), texts(source, 1));
            filled.table = own;
            filled = twinbench.core.groups.take(filled, ...
                                                source == 1 | slot(source, 1) == index | splits_spans);
        end

    end
end

function [holder, covered] = covered_by(slot, spans, width, cells)
    % The cell and the slot, for each slot that these cells cover.
    [own, offset] = twinbench.core.groups.expand(zeros(size(cells)), prod(spans(cells, :), 2));
    holder = cells(own, 1);
    covered = slot(holder, 1) + floor(offset ./ spans(holder, 2)) .* width(holder, 1) + ...
        mod(offset, spans(holder, 2));
end
