classdef explaining
    %EXPLAINING The tables behind ICDAR 2013's scores.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            detail = scored.detail;
            verdicts = twinbench.core.Lazy(@() document_verdicts(detail));
            tables.documents = @() document_table(scored);
            tables.tables = @() outcome_table(detail, run);
            if ~isempty(detail.measure.differences)
                tables.relations = @() relation_table(detail);
            end
            tables.items = @() item_table(scored, verdicts.value());
            tables.curves = @() curve_table(detail);
            tables.errors = @() error_table(detail, verdicts.value());
            drawings = twinbench.kit.verdicts.drawing_tables(tables.items, ...
                                                             @(document) draw(detail, run, document));
            tables = twinbench.core.values.with_fields(tables, drawings);
        end

    end
end

function content = document_table(scored)
    truth = scored.detail.data.truth;
    names = struct('document', {truth.documents}, 'reading', {truth.variants(scored.detail.variant, 1)});
    content = twinbench.core.values.with_fields(names, scored.parts, scored.detail.counts);
end

function content = relation_table(detail)
    content = detail.measure.differences(detail.outcomes.truth, detail.outcomes.pred);
end

function content = item_table(scored, verdicts)
    counts = scored.detail.counts;
    content = struct('item', {scored.item}, 'score', scored.score, ...
                     'gt', counts.gt, 'detected', counts.detected, 'correct', counts.correct);
    content = twinbench.core.values.with_fields(content, verdicts);
end

function content = error_table(detail, verdicts)
    if isempty(detail.measure.differences)
        content = twinbench.kit.verdicts.error_table(verdicts);
    else
        totals = [sum(detail.outcomes.gt), sum(detail.outcomes.detected)];
        content = twinbench.kit.verdicts.error_table(verdicts, relation_table(detail), totals);
    end
end

function counts = document_verdicts(detail)
    by_variant = twinbench.kit.verdicts.count_verdicts(detail.shares, numel(detail.data.truth.variants));
    counts = twinbench.core.groups.take(by_variant, detail.variant);
end

function places = places_of(detail)
    % Each outcome's page, and the places of its two tables in their files, or 0.
    [truth, pred, outcomes] = deal(detail.data.truth.layout, detail.data.pred, detail.outcomes);
    page = or_zero(truth.page, outcomes.truth) + or_zero(pred.page, outcomes.pred) .* (outcomes.truth == 0);
    places = struct('page', max(page, 0), 'truth', or_zero(truth.number, outcomes.truth), ...
                    'result', or_zero(pred.number, outcomes.pred));
end

function values = or_zero(column, places)
    column = [0; column];
    values = column(places + 1, 1);
end

function content = outcome_table(detail, run)
    flags = {'counted'};
    if strcmp(run.options.task, 'reg')
        flags = {'complete', 'pure'};
    end
    content.document = detail.data.truth.documents(detail.outcomes.document, 1);
    content = twinbench.core.values.with_fields(content, places_of(detail));
    for name = [{'gt', 'detected', 'correct'}, flags]
        content.(name{1}) = detail.outcomes.(name{1});
    end
end

function content = curve_table(detail)
    steps = 100;
    pairs = twinbench.kit.verdicts.best_first(detail.shares);
    is_true = ismember(detail.shares.true_unit, detail.variant);
    is_pred = ismember(detail.shares.pred_unit, detail.variant);
    matched = twinbench.kit.matching.greedy_match(pairs.left, pairs.right) & ...
        ismember(pairs.left, find(is_true));
    thresholds = (1:steps)' / steps;
    correct = nnz(matched) - twinbench.core.groups.count_below(sort(pairs.iou(matched)), thresholds);
    content = twinbench.kit.verdicts.threshold_curves(thresholds, correct, nnz(is_true), nnz(is_pred));
end

function drawing = draw(detail, run, document)
    % A document's worst page of regions, or the grids of its worst pair of tables.
    outcomes = detail.outcomes;
    places = places_of(detail);
    places.wrong = outcomes.gt + outcomes.detected - 2 * outcomes.correct;
    mine = twinbench.core.groups.take(places, outcomes.document == document);
    if strcmp(run.options.task, 'reg')
        drawing = draw_page(detail, document, mine);
    else
        drawing = draw_grids(detail, document, mine, run);
    end
end

function drawing = draw_page(detail, document, mine)
    pages = detail.data.truth.pages{document};
    [~, number] = max(twinbench.core.groups.sum_by(mine.page, mine.wrong, numel(pages)));
    page = pages(number);
    drawing.size = twinbench.scorers.icdar13.layout.displayed_size(page);
    top = drawing.size(2);
    glyphs = struct('role', 'context', 'kind', 'points', 'points', [page.x(:), top - page.y(:)], ...
                    'shape', ones(numel(page.x), 1));
    truth = region_layer('truth', detail.data.truth.layout, detail.variant(document), number, top);
    pred = region_layer('prediction', detail.data.pred, document, number, top);
    drawing.layers = [glyphs, truth, pred];
    drawing.caption = sprintf('Page %d has the most wrong characters.', number);
end

function layer = region_layer(role, layout, file, page, top)
    boxes = layout.box(layout.file == file & layout.page == page & ~isnan(layout.box(:, 1)), :);
    layer = twinbench.kit.drawings.box_layer(role, boxes .* [1, -1, 1, -1] + [0, top, 0, top]);
end

function drawing = draw_grids(detail, document, mine, run)
    [truth, pred] = deal(0);
    if ~isempty(mine.wrong)
        [~, worst] = max(mine.wrong);
        [truth, pred] = deal(mine.truth(worst), mine.result(worst));
    end
    left = cell_boxes(detail.data.truth.layout, detail.variant(document), truth, run);
    right = cell_boxes(detail.data.pred, document, pred, run);
    right(:, [1, 3]) = right(:, [1, 3]) + max([left(:, 3); 0]);
    drawing.layers = [twinbench.kit.drawings.box_layer('truth', left), ...
                      twinbench.kit.drawings.box_layer('prediction', right)];
    drawing.caption = sprintf('Left: %s. Right: %s.', called('true table', truth), called('result', pred));
end

function text = called(kind, number)
    text = ['no ', kind];
    if number > 0
        text = sprintf('%s %d', kind, number);
    end
end

function boxes = cell_boxes(layout, file, number, run)
    % A box for each cell with text. Only the order of rows and columns is kept.
    cell_size = [40, 20];
    is_chosen = layout.file == file & layout.number == number;
    cells = twinbench.core.groups.where(is_chosen(layout.cell_table));
    texts = twinbench.scorers.icdar13.relations.normal_texts(layout.cell_text(cells, 1), ...
                                                             run.options.ignore_chars);
    spans = layout.cell_span(cells(~cellfun('isempty', texts)), :);
    spans = spans(all(spans(:, 3:4) >= spans(:, 1:2), 2), :);
    boxes = zeros(size(spans));
    for k = 1:2
        edges = spans(:, [3 - k, 5 - k]) + [0, 1];
        [~, ~, ranks] = unique(edges(:));
        boxes(:, [k, k + 2]) = cell_size(k) * reshape(ranks, [], 2);
    end
end
