function [alive, best, correct] = match(entries, truth, thresholds, quirks, run)
    %MATCH The live copies, each box's best pair, and the true positives as boxes by thresholds.

    [by_predictions, alive] = merged_both_ways(entries, truth);
    run.note('merge-truth', numel(unique(entries.copy_entry(by_predictions ~= alive))));
    if ismember('merge-truth', quirks)
        alive = by_predictions;
    end

    best = best_pairs(entries, twinbench.core.groups.where(alive(entries.pair_copy)));
    correct = false(numel(entries.box_entry), numel(thresholds));
    for column = 1:numel(thresholds)
        claims = best(entries.pair_iou(best) > thresholds(column));
        claims = claims(twinbench.core.groups.is_first(entries.pair_copy(claims)));
        correct(entries.pair_box(claims), column) = true;
    end
end

function best = best_pairs(entries, pairs)
    best = twinbench.core.groups.first_largest(entries.pair_box(pairs), entries.pair_iou(pairs));
    best = pairs(best);
end

function [by_predictions, by_order] = merged_both_ways(entries, truth)
    % The copies left alive when the predictions choose, and when their own order does.
    merge_iou = 0.9;
    entry = entries.copy_entry;
    copy_start = twinbench.core.groups.starts_of(entries.truth_count);
    [a, b] = twinbench.core.groups.expand(copy_start(entry), entries.truth_count(entry));
    boxes = truth.boxes(entries.copy_truth, :);
    near = a ~= b & twinbench.kit.boxes.iou(boxes(a, :), boxes(b, :), true) > merge_iou;
    a = a(near);
    b = b(near);
    may_merge = ismember(entry, entry(a));
    pairs = twinbench.core.groups.where(may_merge(entries.pair_copy));
    live_pairs = @(alive) pairs(alive(entries.pair_copy(pairs)));
    best_of_each_box = @(alive) entries.pair_copy(best_pairs(entries, live_pairs(alive)));
    by_predictions = merge_copies(entry, a, b, best_of_each_box);
    by_order = merge_copies(entry, a, b, @find);
end

function alive = merge_copies(copy_entry, a, b, visited)
    % Let each visited copy kill its near-duplicates, which the pairs (a, b) list both ways.
    % A visit to a copy with no live duplicate changes nothing, then or later. So each round jumps
    % to the first visit that matters in every entry at once, in place of a loop over boxes.
    alive = true(size(copy_entry));
    while true
        killers = visited(alive);
        killers = killers(ismember(killers, a(alive(a) & alive(b))));
        if isempty(killers)
            return
        end
        killers = killers(twinbench.core.groups.opens_run(copy_entry(killers)));
        alive(b(ismember(a, killers))) = false;
    end
end
