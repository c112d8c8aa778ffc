function tables = report(items, ~, ~)
    %REPORT The builder of each page's counts at each threshold.

    tables.pages = @() page_table(items);
end

function content = page_table(items)
    states = {'read'; 'missing'; 'unreadable'};
    repeated = @(column) repmat(column, numel(items.thresholds), 1);
    content.threshold = reshape(repmat(items.thresholds, numel(items.page), 1), [], 1);
    content.page = repeated(items.page);
    content.result = repeated(states(1 + items.missing + 2 * items.unreadable));
    content.n_gt = repeated(items.n_gt);
    content.n_pred = repeated(items.n_pred);
    content.correct = items.correct(:);
end
