classdef relations
    %RELATIONS The adjacency relations between the cells of each table.

    methods (Static)

        function [relations, is_unplaced] = find_relations(layout, wrap, run)
            %FIND_RELATIONS The adjacency relations of all tables. With WRAP, index -1 is a table's last.
            %   RELATIONS has the columns first, second and vertical: distinct triples that say which cell
            %   follows which along a row, or down a column. A table past a limit is set aside with all its
            %   cells. IS_UNPLACED marks the cells that have no place in a grid.

            count = size(layout.spans, 1);
            owner = (1:count)';
            spans = layout.spans;
            if wrap && any(layout.is_negative)
                [owner, spans] = wrapped(owner, spans, layout.grid_sizes);
            end
            table_of = layout.cell_table(owner, 1);
            is_too_wide = twinbench.kit.spans.covers_too_much(table_of, spans, numel(layout.table_page));
            run.set_aside('tables:spans', is_too_wide, ...
                          @(k) twinbench.kit.spans.too_much_message(place_of(layout, k)));
            kept = twinbench.core.groups.where(~is_too_wide(table_of, 1));
            slots = twinbench.kit.spans.expand_spans(table_of(kept, 1), spans(kept, :));
            owner = owner(kept(slots.cell, 1), 1);

            [across, crowded_across] = neighbours(layout, owner, slots.row, slots.col, slots.cols);
            [down, crowded_down] = neighbours(layout, owner, slots.col, slots.row, slots.rows);
            is_crowded = crowded_across | crowded_down;
            reason = ': too many cells share the same rows and columns. Check their indices.';
            run.set_aside('tables:spans', is_crowded, @(k) [place_of(layout, k), reason]);
            is_set_aside = is_too_wide | is_crowded;
            is_unplaced = layout.is_unplaced | is_set_aside(layout.cell_table, 1);

            relations.first = floor([across; down] / count) + 1;
            relations.second = mod([across; down], count) + 1;
            relations.vertical = [zeros(size(across)); ones(size(down))];
            relations = twinbench.core.groups.take(relations, ~is_unplaced(relations.first, 1));
        end

        function between = blanks_between(layout, first, second, vertical)
            %BLANKS_BETWEEN How many blank columns, or rows where VERTICAL, lie between neighbouring cells.
            gaps = max(layout.spans(second, 1:2) - layout.spans(first, 3:4) - 1, 0);
            between = sum(gaps .* [vertical, 1 - vertical], 2);
        end

        function [is_found, is_correct] = shared_relations(truth, pred, mapped)
            %SHARED_RELATIONS Mark the true relations that map to a predicted one, and those they map to.
            %   MAPPED has the predicted cell of each true one, or 0.
            base = 1 + max([mapped; pred.first; pred.second; 0]);
            keys = @(first, second, vertical) (first * base + second) * 2 + vertical;
            wanted = keys(mapped(truth.first, 1), mapped(truth.second, 1), truth.vertical);
            given = keys(pred.first, pred.second, pred.vertical);
            is_found = ismember(wanted, given);
            is_correct = ismember(given, wanted);
        end

    end
end

function place = place_of(layout, table_row)
    % A table by its page, and its number there.
    page = layout.table_page(table_row);
    place = sprintf('%s, table %d', layout.sources{page}, nnz(layout.table_page(1:table_row) == page));
end

function [owner, spans] = wrapped(owner, spans, sizes)
    % Split each range at 0, and move its negative part to the end of the table.
    for k = 1:2
        negative = spans(:, k) < 0;
        moved = spans(negative, :);
        moved(:, k + 2) = min(moved(:, k + 2), -1);
        moved(:, [k, k + 2]) = moved(:, [k, k + 2]) + sizes(owner(negative), k);
        spans(negative, k) = 0;
        owner = [owner; owner(negative, 1)]; %#ok<AGROW>
        spans = [spans; moved]; %#ok<AGROW>
    end
end

function [keys, is_crowded] = neighbours(layout, owner, lane, band, bands)
    % (first - 1) * cells + second - 1 for the cells that follow each other along the lanes.
    % The tables that would take their number past the limit are left out, and marked.
    %
    % The rule: in a lane (a row, or a column), every cell of a slot is related to every cell of the
    % next slot that is not blank. The exception is two cells with the same four indices in slots
    % that touch, so a spanning cell is not its own neighbour. relations in tests/naive/ctdar.py
    % does this with loops. The arguments have an entry for each cell in each slot.
    most_extra_pairs = twinbench.core.catalog.limit('extra_neighbours', 'ctdar');
    keys = zeros(0, 1);
    is_crowded = false(numel(layout.table_page), 1);
    if isempty(owner)
        return
    end
    [~, order] = sortrows([lane, band]);
    [owner, lane, band] = deal(owner(order), lane(order), band(order));
    opens = twinbench.core.groups.opens_run(lane, band);
    slot = cumsum(opens);
    start = find(opens);
    sizes = diff([start; numel(owner) + 1]);

    % Entries face the next slot of their lane. In a band over one position wide they also face
    % their own slot, which matters only where cells overlap.
    following = [sizes(2:end, 1) .* (diff(lane(start), 1, 1) == 0); 0];
    own = sizes .* (sizes > 1 & bands.stop(band(start)) - bands.start(band(start)) > 1);
    counts = own(slot) + following(slot);
    table_of = layout.cell_table(owner, 1);
    extra = twinbench.core.groups.sum_by(table_of, counts - 1, numel(is_crowded));
    is_crowded = twinbench.kit.budgets.over_budget(extra, most_extra_pairs);
    counts(is_crowded(table_of)) = 0;
    [a, b] = twinbench.core.groups.expand(start(slot) + sizes(slot) - own(slot), counts);
    touch = bands.start(band(b), 1) <= bands.stop(band(a), 1);
    a = owner(a, 1);
    b = owner(b, 1);
    for k = 1:4
        touch = touch & layout.spans(a, k) == layout.spans(b, k);
    end
    keys = reshape(unique((a(~touch) - 1) * size(layout.spans, 1) + b(~touch) - 1), [], 1);
end
