function tables = report(items, options, ~)
    %REPORT The builders of the tables behind ICDAR 2013's scores.

    verdicts = twinbench.internal.Lazy(@() document_verdicts(items));
    names = items.data.truth.documents;
    readings = struct('document', {names}, ...
                      'reading', {items.data.truth.readings(items.reading, 1)});
    tables.documents = @() twinbench.internal.with_fields(readings, rates_of(items), items.counts);
    tables.tables = @() table_table(items);
    if ~isempty(items.relations)
        tables.relations = items.relations;
    end
    tables.units = @() twinbench.internal.with_fields(struct('unit', {names}), rates_of(items));
    tables.items = @() item_table(items, verdicts.value());
    tables.curves = @() curve_table(items);
    tables.errors = @() breakdown(items, verdicts.value());
    draw = @(document) twinbench.tables.icdar13.draw(items, document, options);
    drawings = twinbench.tables.internal.drawing_tables(tables.items, draw);
    tables = twinbench.internal.with_fields(tables, drawings);
end

function content = rates_of(items)
    [content.precision, content.recall, content.f1] = twinbench.tables.icdar13.rates(items.counts);
end

function content = table_table(items)
    content = items.tables;
    content.document = items.data.truth.documents(content.document, 1);
end

function counts = document_verdicts(items)
    by_reading = twinbench.tables.internal.count_verdicts(items.shares, ...
                                                          numel(items.data.truth.readings));
    counts = twinbench.internal.take(by_reading, items.reading);
end

function content = item_table(items, verdicts)
    rates = rates_of(items);
    scores = struct('item', {items.data.truth.documents}, 'score', rates.f1, ...
                    'gt', items.counts.gt, 'detected', items.counts.detected, ...
                    'correct', items.counts.correct);
    content = twinbench.internal.with_fields(scores, verdicts);
end

function content = curve_table(items)
    steps = 100;
    pairs = twinbench.tables.internal.best_first(items.shares);
    is_true = ismember(items.shares.true_unit, items.reading);
    is_found = ismember(items.shares.found_unit, items.reading);
    matched = twinbench.tables.internal.greedy_match(pairs.left, pairs.right) & ...
        ismember(pairs.left, find(is_true));
    thresholds = (1:steps)' / steps;
    correct = nnz(matched) - twinbench.internal.count_below(sort(pairs.iou(matched)), thresholds);
    content = twinbench.tables.internal.threshold_curves(thresholds, correct, nnz(is_true), ...
                                                         nnz(is_found));
end

function content = breakdown(items, verdicts)
    structure = {};
    if ~isempty(items.relations)
        structure = {feval(items.relations), [sum(items.tables.gt), sum(items.tables.detected)]};
    end
    content = twinbench.tables.internal.error_table(verdicts, structure{:});
end
