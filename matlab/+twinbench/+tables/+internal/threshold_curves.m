function content = threshold_curves(thresholds, correct, true_count, predicted)
    %THRESHOLD_CURVES F1, precision and recall, given how many items are correct at each threshold.

    wholes = [(true_count + predicted) / 2, predicted, true_count];
    names = repmat({'F1', 'precision', 'recall'}, numel(thresholds), 1);
    y = correct(:) ./ (wholes + (wholes == 0));
    content = struct('curve', {names(:)}, 'x', repmat(thresholds(:), 3, 1), 'y', y(:));
end
