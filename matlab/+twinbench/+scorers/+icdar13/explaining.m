classdef explaining
    %EXPLAINING The tables behind ICDAR 2013's scores.

    methods (Static)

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
            draw = @(document) twinbench.scorers.icdar13.explaining.draw(items, document, options);
            drawings = twinbench.kit.verdicts.drawing_tables(tables.items, draw);
            tables = twinbench.core.values.with_fields(tables, drawings);
        end

        function drawing = draw(items, document, options)
            %DRAW A document's worst page of regions, or the grids of its worst pair of tables.

            mine = twinbench.core.groups.take(items.tables, items.tables.document == document);
            mine.wrong = mine.gt + mine.detected - 2 * mine.correct;
            drawing = struct('layers', [], 'caption', '', 'picture', '', 'size', []);
            if strcmp(options.task, 'reg')
                drawing = draw_page(drawing, items, document, mine);
            else
                drawing = draw_grids(drawing, items, document, mine, options);
            end
        end

        function score = resampler(report, keys, ~, ~)
            %RESAMPLER The weighted means of the documents' precision and recall, and their harmonic mean.

            units = report.table('units');
            [~, wanted] = ismember(keys, {'precision', 'recall', 'f1'});
            rates = [units.precision, units.recall]';
            score = @(weights) with_f1(rates * weights ./ sum(weights, 1), wanted);
        end

    end
end

function content = rates_of(items)
    [content.precision, content.recall, content.f1] = twinbench.scorers.icdar13.scoring.rates(items.counts);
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

function drawing = draw_page(drawing, items, document, mine)
    pages = items.data.truth.pages{document};
    [~, number] = max(twinbench.core.groups.sum_by(mine.page, mine.wrong, numel(pages)));
    page = pages(number);
    drawing.size = [page.width, page.height];
    if mod(page.rotate, 180) > 0
        drawing.size = fliplr(drawing.size);
    end
    top = drawing.size(2);
    glyphs = struct('role', 'context', 'kind', 'points', 'points', [page.x(:), top - page.y(:)], ...
                    'shape', ones(numel(page.x), 1));
    truth = regions('truth', items.data.truth.tables, items.reading(document), number, top);
    found = regions('prediction', items.data.results, document, number, top);
    drawing.layers = [glyphs, truth, found];
    drawing.caption = sprintf('Page %d has the most wrong characters.', number);
end

function layer = regions(role, tables, file, page, top)
    boxes = tables.box(tables.file == file & tables.page == page & ~isnan(tables.box(:, 1)), :);
    layer = twinbench.kit.drawings.box_layer(role, boxes .* [1, -1, 1, -1] + [0, top, 0, top]);
end

function drawing = draw_grids(drawing, items, document, mine, options)
    numbers = [0, 0];
    if ~isempty(mine.wrong)
        [~, worst] = max(mine.wrong);
        numbers = [mine.truth(worst), mine.result(worst)];
    end
    left = cell_boxes(items.data.truth.tables, items.reading(document), numbers(1), options);
    right = cell_boxes(items.data.results, document, numbers(2), options);
    right(:, [1, 3]) = right(:, [1, 3]) + max([left(:, 3); 0]);
    drawing.layers = [twinbench.kit.drawings.box_layer('truth', left), ...
                      twinbench.kit.drawings.box_layer('prediction', right)];
    drawing.caption = sprintf('Left: %s. Right: %s.', called('true table', numbers(1)), ...
                              called('result', numbers(2)));
end

function text = called(kind, number)
    text = ['no ', kind];
    if number > 0
        text = sprintf('%s %d', kind, number);
    end
end

function boxes = cell_boxes(tables, file, number, options)
    % A box for each cell with text. Only the order of rows and columns is kept.
    cell_size = [40, 20];
    is_chosen = tables.file == file & tables.number == number;
    cells = twinbench.core.groups.where(is_chosen(tables.cell_table));
    texts = twinbench.scorers.icdar13.relations.normal_texts(tables.cell_text(cells, 1), options.ignore_chars);
    spans = tables.cell_span(cells(~cellfun('isempty', texts)), :);
    spans = spans(all(spans(:, 3:4) >= spans(:, 1:2), 2), :);
    boxes = zeros(size(spans));
    for k = 1:2
        edges = spans(:, [3 - k, 5 - k]) + [0, 1];
        [~, ~, ranks] = unique(edges(:));
        boxes(:, [k, k + 2]) = cell_size(k) * reshape(ranks, [], 2);
    end
end

function values = with_f1(means, wanted)
    values = [means; twinbench.scorers.icdar13.scoring.harmonic_mean(means(1, :), means(2, :))];
    values = values(wanted, :);
end
