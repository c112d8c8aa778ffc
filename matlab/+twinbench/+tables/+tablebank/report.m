function tables = report(items, ~, quirks)
    %REPORT The builders of the tables behind TableBank's scores.

    tables.pairs = @() stacked(@pair_table, items, quirks);
    tables.pages = @() stacked(@page_table, items, quirks);
    tables.subsets = @() subset_table(items, quirks);
    explanation = twinbench.tables.tablebank.explanation(items, quirks);
    tables = twinbench.core.values.with_fields(tables, explanation);
end

function content = stacked(build, items, quirks)
    parts = arrayfun(@(item) build(item, quirks), items);
    counts = arrayfun(@(part) numel(part.image_id), parts);
    names = {items.name}';
    content.subset = names(twinbench.core.groups.expand(counts, counts), 1);
    for key = fieldnames(parts)'
        content.(key{1}) = vertcat(parts.(key{1}));
    end
end

function content = pair_table(item, quirks)
    [~, by_page] = sort(item.pairs.page);
    pairs = twinbench.core.groups.take(item.pairs, by_page);
    shares = [pairs.of_detected, pairs.of_true];
    if ismember('swapped-precision-recall', quirks)
        shares = fliplr(shares);
    end
    values = [item.image_id(pairs.page, 1), pairs.score, pairs.detected, pairs.true_box, ...
              pairs.iou, shares];
    names = {'image_id', 'score', 'x1', 'y1', 'x2', 'y2', ...
             'true_x1', 'true_y1', 'true_x2', 'true_y2', 'iou', 'precision', 'recall'};
    content = cell2struct(num2cell(values, 1), names, 2);
end

function content = page_table(item, ~)
    content = struct('image_id', item.image_id, 'counted', item.counted, ...
                     'detected_area', item.areas(:, 1), 'true_area', item.areas(:, 2), ...
                     'shared_area', item.areas(:, 3));
end

function content = subset_table(items, quirks)
    [names, keys, values] = twinbench.tables.tablebank.subset_rows(items, quirks);
    content = cell2struct([{names}, num2cell(values, 1)], [{'subset'}, keys], 2);
end
