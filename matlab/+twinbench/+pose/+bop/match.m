function matched = match(pairs, ranks, errors, limits, instance_target)
    %MATCH The pair that each instance is matched in, or 0, as instances by variants by limits.
    %   ERRORS is pairs by variants by 1 by criteria, and LIMITS 1 by 1 by limits by criteria. In
    %   order of RANKS, an estimate goes through its target's free instances, and keeps the last
    %   that improves on every criterion. The loops run over ranks and places within a target,
    %   never over targets.

    shape = [size(errors, 2), size(limits, 3)];
    matched = zeros([numel(instance_target), shape]);
    slot = twinbench.core.groups.place_in_run(instance_target);
    slot = slot(pairs.instance, 1);
    listed = twinbench.core.groups.where(ranks > 0 & any(all(errors < max(limits, [], 3), 4), 2));
    [~, order] = sortrows([ranks(listed, 1), slot(listed, 1)]);
    listed = listed(order, 1);
    for same_rank = twinbench.core.groups.runs_of(ranks(listed, 1))
        ranked = listed(same_rank{1});
        [targets, ~, owner] = unique(pairs.target(ranked));
        best = repmat(limits, numel(targets), shape(1));
        chosen = zeros([numel(targets), shape]);
        for part = twinbench.core.groups.runs_of(slot(ranked))
            pair = ranked(part{1});
            own = owner(part{1});
            here = best(own, :, :, :);
            values = repmat(errors(pair, :, :, :), [1, 1, shape(2)]);
            improves = all(values < here, 4) & matched(pairs.instance(pair), :, :) == 0;
            replaced = repmat(improves, [1, 1, 1, size(limits, 4)]);
            here(replaced) = values(replaced);
            best(own, :, :, :) = here;
            chosen(own, :, :) = improves .* pair + ~improves .* chosen(own, :, :);
        end
        [~, column, pair] = find(chosen(:, :));
        matched(pairs.instance(pair(:)) + size(matched, 1) * (column(:) - 1)) = pair;
    end
end
