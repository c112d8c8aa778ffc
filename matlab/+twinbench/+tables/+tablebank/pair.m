function pairs = pair(found, tables, quirks, run)
    %PAIR A row for each detection, then for each table that none is paired with.
    %   The side that a row lacks is NaN. The columns of_detected and of_true are the overlap's
    %   share of each side.

    detected = fix(found.box);
    true_box = fix(tables.box);
    [left, right] = twinbench.kit.matching.pairs_within(found.page, tables.page);
    nearest = zeros(size(found.page));
    chosen = by_nearest_corner(left, found.box(left, :), tables.box(right, :));
    nearest(left(chosen)) = right(chosen);
    partner = zeros(size(found.page));
    chosen = one_to_one(left, right, detected(left, :), true_box(right, :));
    partner(left(chosen)) = right(chosen);
    run.note('nearest-corner', nnz(nearest ~= partner));
    if ismember('nearest-corner', quirks)
        partner = nearest;
    end

    takers = twinbench.core.groups.sum_by(partner(partner > 0), 1, numel(tables.page));
    missed = twinbench.core.groups.where(takers == 0);
    run.note('misses-are-free', numel(missed));
    none_or_true = [NaN(1, 4); true_box];
    pairs.page = [found.page; tables.page(missed, 1)];
    pairs.score = [found.score; NaN(size(missed))];
    pairs.detected = [detected; NaN(numel(missed), 4)];
    pairs.true_box = none_or_true([partner; missed] + 1, :);

    % MIN and MAX pass over NaN, so a missing side would seem to overlap.
    shared = twinbench.kit.boxes.overlap(pairs.detected, pairs.true_box, true);
    shared(isnan(pairs.detected(:, 1) + pairs.true_box(:, 1))) = 0;
    areas = [twinbench.kit.boxes.area(pairs.detected, true), ...
             twinbench.kit.boxes.area(pairs.true_box, true)];
    shares = shared ./ [sum(areas, 2) - shared, areas];
    shares(shared == 0, :) = 0;
    pairs.iou = shares(:, 1);
    pairs.of_detected = shares(:, 2);
    pairs.of_true = shares(:, 3);
    run.note('swapped-precision-recall', nnz(pairs.of_detected ~= pairs.of_true));
end

function chosen = by_nearest_corner(left, detected, true_box)
    gap = detected(:, 1:2) - true_box(:, 1:2);
    chosen = twinbench.core.groups.first_largest(left, -sqrt(sum(gap .* gap, 2)));
end

function chosen = one_to_one(left, right, detected, true_box)
    iou = twinbench.kit.boxes.iou(detected, true_box, true);
    chosen = twinbench.core.groups.where(iou > 0);
    % Ties go by coordinates, so that the order of the files cannot change a score.
    [~, order] = sortrows([-iou(chosen, 1), true_box(chosen, :), detected(chosen, :)]);
    chosen = chosen(order, 1);
    chosen = chosen(twinbench.kit.matching.greedy_match(left(chosen, 1), right(chosen, 1)), 1);
end
