classdef overlaps
    %OVERLAPS Find the pairs of outlines that overlap well, without trying all pairs.

    methods (Static)

        function pairs = close_pairs(a, a_group, b, b_group, least, one_direction, run)
            %CLOSE_PAIRS The pairs of outlines in one group with an IoU of at least LEAST, which is above 0.
            %   A and B come from MEASURE_OUTLINES, and an outline in group 0 takes no part. PAIRS has the
            %   columns left, right and iou, by left row and then right row. Not all pairs are tried.
            %   B is the prediction: a group or an outline of it that is past a limit is set aside, and has
            %   no pairs.

            % Both sides form one list, in which B follows A.
            n = numel(a_group);
            group = [a_group; b_group];
            boxes = [a.boxes; b.boxes];
            areas = [a.area(:, 1 + one_direction); b.area(:, 1 + one_direction)];
            used = twinbench.core.groups.where(group > 0 & areas > 0);
            [near, is_crowded] = near_pairs(group(used, 1), boxes(used, :), areas(used, 1), used > n, least);
            near = sortrows(near);
            pairs.left = used(near(:, 1), 1);
            pairs.right = used(near(:, 2), 1) - n;
            pairs.iou = twinbench.kit.polygons.outline_iou(a, pairs.left, b, pairs.right, one_direction);
            is_tangled = false(numel(b_group), 1);
            is_tangled(pairs.right(isnan(pairs.iou))) = true;

            crowded = [': too many tables or cells lie on top of one another to be matched. Remove ', ...
                       'the repeats.'];
            tangled = ['%s: an outline of %d points crosses a true one too often to be compared with ', ...
                       'it. Simplify it.'];
            run.set_aside('tables:overlaps', is_crowded, @(k) [b.source_of(find(b_group == k, 1)), crowded]);
            run.set_aside('tables:outline', is_tangled, @(k) sprintf(tangled, b.source_of(k), b.count(k)));
            pairs = twinbench.core.groups.take(pairs, pairs.iou >= least & ~is_tangled(pairs.right, 1));
        end

    end
end

function [pairs, is_crowded] = near_pairs(group, boxes, areas, is_b, least)
    % The n-by-2 pairs whose boxes allow that IoU, and marks on the groups past a limit.
    most_tried = twinbench.core.catalog.limit('tried_pairs');
    most_close = twinbench.core.catalog.limit('close_pairs');
    pairs_at_once = 1e5;
    by_group = @(owner, values) twinbench.core.groups.sum_by(owner, values, max([group; 1]));
    [partners, first, counts] = candidates(group, boxes, is_b);
    is_crowded = twinbench.kit.budgets.over_budget(by_group(group, counts - 1), most_tried);
    counts(is_crowded(group)) = 0;

    ends = [0; twinbench.core.groups.where(diff(floor(cumsum(counts) / pairs_at_once))); numel(group)];
    kept = {};
    total = 0;
    for k = 1:numel(ends) - 1
        batch = (ends(k) + 1:ends(k + 1))';
        [owner, place] = twinbench.core.groups.expand(first(batch, 1), ...
                                                      counts(batch, 1) .* ~is_crowded(group(batch), 1));
        i = batch(owner, 1);
        j = partners(place, 1);
        % The boxes share at least as much as the outlines, and the union is at least the larger.
        near = twinbench.kit.boxes.overlap(boxes(i, :), boxes(j, :), false) >= ...
            (least - 1e-9) * max(areas(i, 1), areas(j, 1));
        kept{end + 1} = sort([i(near, 1), j(near, 1)], 2); %#ok<AGROW>
        total = total + nnz(near);
        if total > most_close + numel(group)
            pairs = vertcat(kept{:});
            extra = by_group(group(pairs(:, 1)), 1) - by_group(group, 1);
            is_crowded = is_crowded | twinbench.kit.budgets.over_budget(extra, most_close);
            kept = {pairs(~is_crowded(group(pairs(:, 1))), :)};
            total = size(kept{1}, 1);
        end
    end
    pairs = vertcat(kept{:});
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
