function found = blame(items, options, quirks)
    %BLAME Each instance's cause and, where a spare estimate is to blame, their pair; else 0.

    share_of_diameter = 0.1;
    [truth, pairs] = deal(items.data.truth, items.data.pairs);
    target = truth.scenes.target;
    errors = twinbench.pose.bop.judged(items.data, 'mssd', quirks);
    right = twinbench.pose.bop.match(pairs, items.rank, errors, share_of_diameter, target);
    is_taken = ismember(pairs.estimate, pairs.estimate(right(right > 0)));
    spare = items.rank .* ~(is_taken | right(pairs.instance, 1) > 0);
    found.pair = twinbench.pose.bop.match(pairs, spare, items.data.errors.mssd, Inf, target);

    found.cause = (right == 0) * find(strcmp('missing', twinbench.kit.pose_causes.cause_names()));
    kernel = {'backend', options.backend, 'threads', options.threads};
    object = truth.object(target, 1) .* (found.pair > 0);
    for k = reshape(unique(object(object > 0)), 1, [])
        pred = pairs.pred(found.pair(object == k), :);
        gt = nearest_alike(pred, truth.scenes.pose(object == k, :), truth.objects.symmetries{k});
        poses = cellfun(@twinbench.kit.poses.as_pages, {pred, gt}, 'UniformOutput', false);
        reach = share_of_diameter * truth.objects.diameter(k);
        found.cause(object == k) = twinbench.kit.pose_causes.causes(truth.objects.model{k}.points, ...
                                                                    poses{:}, reach, false, kernel{:});
    end
end

function gt = nearest_alike(pred, gt, symmetries)
    % Turn each true pose by the symmetry that brings it nearest to the estimate's rotation.
    [i, j] = deal([1 1 1 2 2 2 3 3 3], [1 2 3 1 2 3 1 2 3]);
    between = gt(:, i) .* pred(:, j) + gt(:, i + 4) .* pred(:, j + 4) + ...
        gt(:, i + 8) .* pred(:, j + 8);
    maps = twinbench.kernels.deviation.as_maps(symmetries);
    turns = reshape(maps(:, :, [1:3, 5:7, 9:11]), [], 9)';
    chosen = zeros(size(gt, 1), 1);
    for part = twinbench.core.groups.batches(repmat(size(turns, 2), size(chosen)), 2^20)
        [~, chosen(part{1})] = max(floor(between(part{1}, :) * turns * 1e9 + 0.5), [], 2);
    end
    gt = reshape(twinbench.kernels.deviation.composed(reshape(gt, [], 1, 12), maps(chosen, :, :)), [], 12);
end
