function pairs = pair_up(found, target, targets, scenes, n_top)
    %PAIR_UP A row for each valid instance and each estimate of its target that a protocol keeps.
    %   TARGET is each estimate's, or 0. An estimate's rank in its target is 0 where it is cut.
    %   Equal scores are ranked by file order in file_rank, and by their poses in pose_rank.

    listed = twinbench.core.groups.where(target > 0);
    found = twinbench.core.groups.take(found, listed);
    target = target(listed, 1);
    numbers = found.pose(:, [1:3, 5:7, 9:11, 4:4:12]);
    numbers(~found.is_finite, :) = 0;
    ties = {zeros(numel(listed), 0), [~found.is_finite, numbers]};
    ranks = zeros(numel(listed), 2);
    for k = 1:2
        [~, order] = sortrows([target, -found.score, ties{k}]);
        ranks(order, k) = twinbench.core.groups.place_in_run(target(order));
    end
    if n_top < 0
        ranks(ranks > targets.inst_count(target, 1)) = 0;
    elseif n_top > 0
        ranks(ranks > n_top) = 0;
    end

    valid = twinbench.core.groups.sum_by(scenes.target, 1, numel(targets.image));
    counts = valid(target, 1) .* any(ranks, 2);
    most = twinbench.core.catalog.limit('pairs', 'bop');
    if sum(counts) > most
        error('twinbench:limit:pairs', ...
              'There are over %d pairs of poses to measure, the limit. Lower n_top.', most);
    end
    starts = twinbench.core.groups.starts_of(valid);
    [kept, instance] = twinbench.core.groups.expand(starts(target, 1), counts);
    pairs = struct('estimate', listed(kept, 1), 'instance', instance, 'target', target(kept, 1), ...
                   'file_rank', ranks(kept, 1), 'pose_rank', ranks(kept, 2), ...
                   'pred', found.pose(kept, :), 'gt', scenes.pose(instance, :));
end
