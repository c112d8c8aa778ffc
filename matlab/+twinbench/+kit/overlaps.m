classdef overlaps
    %OVERLAPS Find the pairs of outlines that overlap well, without trying all pairs.

    methods (Static)

        function pairs = close_pairs(a, a_group, b, b_group, least, one_direction)
            %CLOSE_PAIRS The pairs of outlines in one group with an IoU of at least LEAST, which is above 0.
            %   A and B come from MEASURE_OUTLINES, and an outline in group 0 takes no part. PAIRS has the
            %   columns left, right and iou, by left row and then right row. Not all pairs are tried.

            most_tried = twinbench.core.catalog.limit('tried_pairs');
            most_close = twinbench.core.catalog.limit('close_pairs');
            pairs_at_once = 1e5;
            % Both sides form one list, in which B follows A.
            n = numel(a_group);
            group = [a_group; b_group];
            boxes = [a.boxes; b.boxes];
            areas = [a.area(:, 1 + one_direction); b.area(:, 1 + one_direction)];
            used = twinbench.core.groups.where(group > 0 & areas > 0);
            [partners, first, counts] = candidates(group(used, 1), boxes(used, :), used > n);
            if sum(counts) > most_tried + numel(group)
                [~, worst] = max(counts);
                refuse(a, b, used(worst));
            end

            room = most_close + numel(group);
            ends = [0; twinbench.core.groups.where(diff(floor(cumsum(counts) / pairs_at_once))); numel(used)];
            kept = cell(numel(ends) - 1, 1);
            for k = 1:numel(kept)
                batch = (ends(k) + 1:ends(k + 1))';
                [owner, place] = twinbench.core.groups.expand(first(batch), counts(batch));
                i = used(batch(owner), 1);
                j = used(partners(place), 1);
                % The boxes share at least as much as the outlines, and the union is at least the larger.
                near = twinbench.kit.boxes.overlap(boxes(i, :), boxes(j, :), false) >= ...
                    (least - 1e-9) * max(areas(i, 1), areas(j, 1));
                kept{k} = sort([i(near, 1), j(near, 1)], 2);
                room = room - nnz(near);
                if room < 0
                    refuse(a, b, max(j(near)));
                end
            end
            kept = sortrows(vertcat(kept{:}));
            pairs.left = kept(:, 1);
            pairs.right = kept(:, 2) - n;
            pairs.iou = twinbench.kit.polygons.outline_iou(a, pairs.left, b, pairs.right, one_direction);
            pairs = twinbench.core.groups.take(pairs, pairs.iou >= least);
        end

    end
end

function [partners, first, counts] = candidates(group, boxes, is_b)
    % As ranges of PARTNERS, the boxes of the other side that begin within each box. Each group
    % is swept along the axis that gives it fewer pairs.
    [x_order, first, counts] = sweep(group, boxes(:, [1 3]), is_b);
    [y_order, y_first, y_counts] = sweep(group, boxes(:, [2 4]), is_b);
    saved = twinbench.core.groups.sum_by(group, counts - y_counts, max([group; 1]));
    use_y = saved(group) > 0;
    partners = [x_order; y_order];
    first(use_y) = y_first(use_y) + numel(group);
    counts(use_y) = y_counts(use_y);
end

function [order, first, counts] = sweep(group, extent, is_b)
    [~, ~, ranks] = unique(extent(:));
    ranks = reshape(ranks, [], 2) - 1;
    [keys, order] = sort((2 * group + is_b) * numel(extent) + ranks(:, 1));
    other = (2 * group + 1 - is_b) * numel(extent);
    % Two boxes that begin together are found from the side of A alone.
    before = twinbench.core.groups.count_below(keys, other + ranks(:, 1) + is_b);
    counts = max(twinbench.core.groups.count_below(keys, other + ranks(:, 2)) - before, 0);
    first = before + 1;
end

function refuse(a, b, worst)
    if worst <= numel(a.count)
        source = a.source_of(worst);
    else
        source = b.source_of(worst - numel(a.count));
    end
    error('twinbench:tables:overlaps', ...
          '%s: too many tables or cells lie on top of one another. Check the Coords.', source);
end
