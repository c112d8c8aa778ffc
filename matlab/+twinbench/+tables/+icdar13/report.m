function tables = report(items, options, ~)
    %REPORT The builders of the tables behind ICDAR 2013's scores.

    verdicts = twinbench.core.Lazy(@() document_verdicts(items));
    names = items.data.truth.documents;
    readings = struct('document', {names}, ...
                      'reading', {items.data.truth.readings(items.reading, 1)});
    tables.documents = @() twinbench.core.values.with_fields(readings, rates_of(items), items.counts);
    tables.tables = @() table_table(items);
    if ~isempty(items.relations)
        tables.relations = items.relations;
    end
    tables.units = @() twinbench.core.values.with_fields(struct('unit', {names}), rates_of(items));
    tables.items = @() item_table(items, verdicts.value());
    tables.curves = @() curve_table(items);
    tables.errors = @() breakdown(items, verdicts.value());
    draw = @(document) twinbench.tables.icdar13.draw(items, document, options);
    drawings = twinbench.kit.verdicts.drawing_tables(tables.items, draw);
    tables = twinbench.core.values.with_fields(tables, drawings);
end

function content = rates_of(items)
    [content.precision, content.recall, content.f1] = twinbench.tables.icdar13.rates(items.counts);
end

function content = table_table(items)
    content = items.tables;
    content.document = items.data.truth.documents(content.document, 1);
end

function counts = document_verdicts(items)
    by_reading = twinbench.kit.verdicts.count_verdicts(items.shares, ...
                                                       numel(items.data.truth.readings));
    counts = twinbench.core.groups.take(by_reading, items.reading);
end

function content = item_table(items, verdicts)
    rates = rates_of(items);
    scores = struct('item', {items.data.truth.documents}, 'score', rates.f1, ...
                    'gt', items.counts.gt, 'detected', items.counts.detected, ...
                    'correct', items.counts.correct);
    content = twinbench.core.values.with_fields(scores, verdicts);
end

function content = curve_table(items)
    steps = 100;
    pairs = twinbench.kit.verdicts.best_first(items.shares);
    is_true = ismember(items.shares.true_unit, items.reading);
    is_found = ismember(items.shares.found_unit, items.reading);
    matched = twinbench.kit.matching.greedy_match(pairs.left, pairs.right) & ...
        ismember(pairs.left, find(is_true));
    thresholds = (1:steps)' / steps;
    correct = nnz(matched) - twinbench.core.groups.count_below(sort(pairs.iou(matched)), thresholds);
    content = twinbench.kit.verdicts.threshold_curves(thresholds, correct, nnz(is_true), ...
                                                      nnz(is_found));
end

function content = breakdown(items, verdicts)
    structure = {};
    if ~isempty(items.relations)
        structure = {feval(items.relations), [sum(items.tables.gt), sum(items.tables.detected)]};
    end
    content = twinbench.kit.verdicts.error_table(verdicts, structure{:});
end
