function [keys, values] = reduce(items, ~, ~)
    %REDUCE Sum the counts over pages; a ratio with nothing below the line is 0.

    n_gt = sum(items.n_gt);
    n_pred = sum(items.n_pred);
    correct = sum(items.correct, 1);
    precision = correct / max(n_pred, 1);
    recall = correct / max(n_gt, 1);
    f1 = 2 * precision .* recall ./ (precision + recall + (correct == 0));
    wavg_f1 = twinbench.tables.ctdar.weighted_f1(correct, n_gt, n_pred, items.thresholds);

    keys = {'wavg_f1'};
    for name = {'precision', 'recall', 'f1', 'correct'}
        keys = [keys, arrayfun(@(t) sprintf('%s@%g', name{1}, t), items.thresholds, ...
                               'UniformOutput', false)]; %#ok<AGROW>
    end
    keys = [keys, {'n_gt', 'n_pred'}];
    values = [wavg_f1, precision, recall, f1, correct, n_gt, n_pred];
end
