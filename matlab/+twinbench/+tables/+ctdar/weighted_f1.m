function f1 = weighted_f1(correct, n_gt, n_pred, thresholds)
    %WEIGHTED_F1 wavg_f1 for each row of counts; CORRECT has a column for each threshold.

    % Weights in tenths add up exactly, so that a perfect result gets exactly 1.
    weights = round(10 * thresholds(:));
    f1 = 2 * (correct * weights) ./ (sum(weights) * max(n_gt + n_pred, 1));
end
