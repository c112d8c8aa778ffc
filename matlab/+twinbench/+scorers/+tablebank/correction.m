classdef correction
    %CORRECTION Line correction: move the edges of boxes onto ruled lines.

    methods (Static)

        function boxes = correct(page, boxes, lines, run)
            %CORRECT The n-by-4 boxes, each corrected with the lines of its PAGE.
            %   Both protocols' rules are applied, to note where they differ. The naive twins are
            %   correct_published and correct_strict in tests/naive/tablebank.py.
            if isempty(page)
                return
            end
            % With x and y swapped, the rules for top and bottom serve for the sides.
            horizontal = sortrows(lines.horizontal, [1, 3]);
            vertical = sortrows(lines.vertical(:, [1, 3, 2, 5, 4]), [1, 3]);
            turned = boxes(:, [2, 1, 4, 3]);

            one_direction = ismember(page, horizontal(:, 1)) ~= ismember(page, vertical(:, 1));
            run.note('needs-both-directions', one_direction);
            active = ~one_direction | ~run.has('needs-both-directions');

            far_levels = apply(@snap_at_any_distance, page, boxes, horizontal);
            levels = apply(@snap_nearby, page, boxes, horizontal);
            run.note('unbounded-snap', active & any(far_levels ~= levels, 2));
            if run.has('unbounded-snap')
                levels = far_levels;
            end

            % The published script tests the sides against the last horizontal line, not a vertical one.
            stale_sides = boxes(:, [1, 3]);
            moves = at_last_line(page, levels, horizontal);
            stale_sides(moves, :) = apply(@snap_to_any_line, page(moves, 1), turned(moves, :), vertical);
            sides = apply(@snap_nearby, page, turned, vertical);
            run.note('stale-line', active & any(stale_sides ~= sides, 2));
            if run.has('stale-line')
                sides = stale_sides;
            end

            boxes(active, [1, 3, 2, 4]) = [sides(active, :), levels(active, :)];
        end

    end
end

function pixels = end_reach()
    % A line belongs to a box when both its ends are nearer than this to the box's.
    pixels = 25;
end

function edges = apply(rule, page, boxes, lines)
    % A rule takes boxes, and the box and the line of each pair. It gives the boxes' new low and
    % high edges across the lines.
    rows_in_batch = 2^20; % Each box of a page meets each of its lines.
    before = twinbench.core.groups.count_below(lines(:, 1), page);
    counts = twinbench.core.groups.count_below(lines(:, 1), page + 1) - before;
    edges = zeros(numel(page), 2);
    for part = twinbench.core.groups.batches(counts, rows_in_batch)
        batch = part{1};
        [box, line] = twinbench.core.groups.expand(before(batch) + 1, counts(batch));
        edges(batch, :) = rule(boxes(batch, :), box, lines(line, 2:5));
    end
end

function edges = snap_to_any_line(boxes, box, ends)
    % Move the top to the nearest first end of a line, and the bottom to the nearest last end.
    edges = [moved_to_nearest(boxes(:, 2), box, ends(:, 2)), ...
             moved_to_nearest(boxes(:, 4), box, ends(:, 4))];
end

function edges = snap_at_any_distance(boxes, box, ends)
    % Do the same with only the lines that span the box, taking their ends as given.
    spans = all(abs(ends(:, [1, 3]) - boxes(box, [1, 3])) < end_reach(), 2);
    edges = snap_to_any_line(boxes, box(spans, 1), ends(spans, :));
end

function edges = snap_nearby(boxes, box, ends)
    % Move each edge to the nearest line within reach that spans the box, the outer on a tie. A box
    % that would collapse keeps both edges.
    snap_reach = 15;
    spans = all(abs(sort(ends(:, [1, 3]), 2) - boxes(box, [1, 3])) < end_reach(), 2);
    box = box(spans, 1);
    place = floor((ends(spans, 2) + ends(spans, 4)) / 2);
    edges = boxes(:, [2, 4]);
    inwards = [1, -1];
    for side = 1:2
        near = abs(place - edges(box, side)) < snap_reach;
        outer_first = sortrows([box(near, 1), inwards(side) * place(near, 1)]);
        edges(:, side) = moved_to_nearest(edges(:, side), outer_first(:, 1), ...
                                          inwards(side) * outer_first(:, 2));
    end
    collapsed = edges(:, 1) >= edges(:, 2);
    edges(collapsed, :) = boxes(collapsed, [2, 4]);
end

function edge = moved_to_nearest(edge, box, place)
    nearest = twinbench.core.groups.first_largest(box, -abs(place - edge(box, 1)));
    edge(box(nearest)) = place(nearest);
end

function box = at_last_line(page, levels, horizontal)
    % The boxes whose top and bottom both lie near the lowest line of their page.
    box = twinbench.core.groups.where(ismember(page, horizontal(:, 1)));
    last = twinbench.core.groups.count_below(horizontal(:, 1), page(box) + 1);
    box = box(all(abs(horizontal(last, [3, 5]) - levels(box, :)) < end_reach(), 2), 1);
end
