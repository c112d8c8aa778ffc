classdef relations
    %RELATIONS The adjacency relations between the cells of each table.

    methods (Static)

        function relations = find_relations(layout, wrap)
            %FIND_RELATIONS The adjacency relations of all tables. With WRAP, index -1 is a table's last.
            %   RELATIONS has the columns first, second and vertical: distinct triples that say which cell
            %   follows which along a row, or down a column.

            count = size(layout.spans, 1);
            owner = (1:count)';
            spans = layout.spans;
            if wrap && any(layout.is_negative)
                [owner, spans] = wrapped(owner, spans, layout.grid_sizes);
            end
            slots = twinbench.kit.spans.expand_spans(layout.cell_table(owner), spans, ...
                                                     layout.tables.source_of);
            owner = owner(slots.cell, 1);
            across = neighbours(layout, owner, slots.row, slots.col, slots.cols);
            down = neighbours(layout, owner, slots.col, slots.row, slots.rows);
            relations.first = floor([across; down] / count) + 1;
            relations.second = mod([across; down], count) + 1;
            relations.vertical = [zeros(size(across)); ones(size(down))];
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

function keys = neighbours(layout, owner, lane, band, bands)
    % (first - 1) * cells + second - 1 for the cells that follow each other along the lanes.
    %
    % The rule: in a lane (a row, or a column), every cell of a slot is related to every cell of the
    % next slot that is not blank. The exception is two cells with the same four indices in slots
    % that touch, so a spanning cell is not its own neighbour. relations in tests/naive/ctdar.py
    % does this with loops. The arguments have an entry for each cell in each slot.
    most_extra_pairs = twinbench.core.catalog.limit('extra_neighbours', 'ctdar');
    keys = zeros(0, 1);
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
    if sum(counts) > most_extra_pairs + numel(owner)
        [~, worst] = max(counts);
        error('twinbench:tables:spans', ...
              '%s: too many cells share the same rows and columns. Check their indices.', ...
              layout.cells.source_of(owner(worst)));
    end
    [a, b] = twinbench.core.groups.expand(start(slot) + sizes(slot) - own(slot), counts);
    touch = bands.start(band(b), 1) <= bands.stop(band(a), 1);
    a = owner(a, 1);
    b = owner(b, 1);
    for k = 1:4
        touch = touch & layout.spans(a, k) == layout.spans(b, k);
    end
    keys = reshape(unique((a(~touch) - 1) * size(layout.spans, 1) + b(~touch) - 1), [], 1);
end
