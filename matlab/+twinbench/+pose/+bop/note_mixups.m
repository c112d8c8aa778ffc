function note_mixups(pairs, targets, run)
    %NOTE_MIXUPS Judge each target's best estimate against the instance nearest to it in rotation.

    metre_ratios = [1 / 3000, 1 / 300];
    pairs = twinbench.core.groups.take(pairs, pairs.file_rank == 1);
    if isempty(pairs.target)
        return
    end
    [~, order] = sort(pairs.target);
    pairs = twinbench.core.groups.take(pairs, order);
    rotation = [1:3, 5:7, 9:11];
    fit_of = @(entries) sum(pairs.pred(:, entries) .* pairs.gt(:, rotation), 2);
    fit = max(max(fit_of(rotation), fit_of([1:4:9, 2:4:10, 3:4:11])), -Inf);
    nearest = twinbench.core.groups.first_largest(pairs.target, floor(fit * 1e6 + 0.5));
    pairs = twinbench.core.groups.take(pairs, nearest);

    ids = targets.ids(pairs.target, :);
    [~, ~, object] = unique(ids(:, 3));
    distances = @twinbench.kit.pose_mixups.distances;
    ratio = distances(pairs.pred) ./ distances(pairs.gt);
    is_short = ratio > metre_ratios(1) & ratio < metre_ratios(2);
    is_short = twinbench.kit.pose_mixups.mostly(is_short, ratio, object(:));
    twinbench.pose.bop.note_rows(run, 'metres', ids, is_short);
    twinbench.kit.pose_mixups.note_other_readings(pairs.pred, pairs.gt, object(:), run);
end
