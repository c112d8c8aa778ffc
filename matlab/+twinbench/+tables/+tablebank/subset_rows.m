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
    detections = nnz(isfinite(detected(:, 1)));
    sums = arrayfun(@(item) sum(twinbench.tables.tablebank.page_sums(item, quirks), 1), items, ...
                    'UniformOutput', false);
    areas = sum(vertcat(items.areas), 1);
    values = [twinbench.tables.tablebank.rates(sum(vertcat(sums{:}), 1)), ...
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
