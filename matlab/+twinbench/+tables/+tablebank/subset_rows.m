function [names, keys, values] = subset_rows(items, quirks)
    %SUBSET_ROWS A row of metrics for each subset and, if there are several, a last one for all.

    keys = {'precision', 'recall', 'f1', 'mean_iou', 'n_pred', ...
            'area_precision', 'area_recall', 'area_f1'};
    names = {items.name}';
    groups = num2cell(items(:));
    if numel(items) > 1
        names{end + 1} = 'all';
        groups{end + 1} = items;
    end
    values = cell2mat(cellfun(@(group) metrics(group, quirks), groups, 'UniformOutput', false));
end

function values = metrics(items, quirks)
    pairs = [items.pairs];
    detected = vertcat(pairs.detected);
    true_box = vertcat(pairs.true_box);
    detections = nnz(isfinite(detected(:, 1)));
    % A table that several detections share is counted once for each, so recall stays within 1.
    tables = nnz(isfinite(true_box(:, 1)));
    if ismember('misses-are-free', quirks)
        tables = detections;
    end
    both = [ratio(sum(vertcat(pairs.of_detected)), detections), ...
            ratio(sum(vertcat(pairs.of_true)), tables)];
    if ismember('swapped-precision-recall', quirks)
        both = fliplr(both);
    end
    areas = sum(vertcat(items.areas), 1);
    values = [both, ratio(2 * prod(both), sum(both)), ...
              ratio(sum(vertcat(pairs.iou)), detections), detections, ...
              ratio(areas(3), areas(1)), ratio(areas(3), areas(2)), ...
              ratio(2 * areas(3), areas(1) + areas(2))];
end

function value = ratio(part, whole)
    value = 0;
    if whole ~= 0
        value = part / whole;
    end
end
