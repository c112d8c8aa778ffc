function found = partners(pairs, order, count, thresholds, shared)
    %PARTNERS The prediction that each of COUNT true items takes at each threshold, or 0.
    %   PAIRS are preferred in ORDER. With SHARED, a prediction can be taken more than once.

    found = zeros(count, numel(thresholds));
    for k = 1:numel(thresholds)
        adequate = order(pairs.iou(order) >= thresholds(k));
        left = pairs.left(adequate);
        right = pairs.right(adequate);
        if shared
            accepted = twinbench.core.groups.is_first(left);
        else
            accepted = twinbench.kit.matching.greedy_match(left, right);
        end
        found(left(accepted), k) = right(accepted);
    end
end
