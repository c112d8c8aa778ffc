classdef explaining
    %EXPLAINING The tables behind cTDaR's scores.

    methods (Static)

        function tables = report(items, options, quirks)
            %REPORT The builders of the tables behind cTDaR's scores.

            truth = items.data.truth;
            found = items.data.results.layout;
            found.table_page = items.data.results.page(found.table_page, 1);
            pages = items.data.pages;
            verdicts = twinbench.core.Lazy(@() page_verdicts(truth, found, numel(pages), quirks));

            tables.pages = @() page_table(items);
            if ~isempty(items.compared)
                tables.relations = @() relation_table(items.compared, truth, found, pages);
            end
            tables.units = @() twinbench.core.values.with_fields(struct('unit', {pages}), counts_of(items));
            tables.items = @() item_table(items, verdicts.value());
            tables.curves = @() curve_table(items.data, options, quirks);
            tables.errors = @() breakdown(items.compared, tables, verdicts.value());
            drawings = twinbench.kit.verdicts.drawing_tables(tables.items, ...
                                                             @(k) draw(truth, found, pages{k}, k));
            tables = twinbench.core.values.with_fields(tables, drawings);
        end

        function score = resampler(report, ~, ~, ~)
            %RESAMPLER wavg_f1 from the pages' weighted counts.

            entry = twinbench.core.catalog.entry('ctdar');
            units = report.table('units');
            correct = arrayfun(@(t) units.(sprintf('correct_%d', round(100 * t))), ...
                               entry.data.thresholds, 'UniformOutput', false);
            score = @(weights) twinbench.scorers.ctdar.scoring.weighted_f1(weights' * [correct{:}], ...
                                                                           weights' * units.n_gt, ...
                                                                           weights' * units.n_pred, ...
                                                                           entry.data.thresholds)';
        end

    end
end

function content = page_table(items)
    states = {'read'; 'missing'; 'unreadable'};
    repeated = @(column) repmat(column, numel(items.thresholds), 1);
    content.threshold = reshape(repmat(items.thresholds, numel(items.n_gt), 1), [], 1);
    content.page = repeated(items.data.pages);
    content.result = repeated(states(1 + items.missing + 2 * items.unreadable));
    content.n_gt = repeated(items.n_gt);
    content.n_pred = repeated(items.n_pred);
    content.correct = items.correct(:);
end

function content = counts_of(items)
    content = struct('n_gt', items.n_gt, 'n_pred', items.n_pred);
    for k = 1:numel(items.thresholds)
        content.(sprintf('correct_%d', round(100 * items.thresholds(k)))) = items.correct(:, k);
    end
end

function content = item_table(items, verdicts)
    f1 = twinbench.scorers.ctdar.scoring.weighted_f1(items.correct, items.n_gt, items.n_pred, ...
                                                     items.thresholds);
    f1(verdicts.true_tables + verdicts.predicted_tables == 0) = 1;
    content = twinbench.core.values.with_fields(struct('item', {items.data.pages}, 'score', f1), ...
                                                counts_of(items), verdicts);
end

function counts = page_verdicts(truth, found, page_count, quirks)
    least_iou = 1e-6;
    lobe = ismember('self-crossing-lobe', quirks);
    shares = twinbench.kit.overlaps.close_pairs(truth.tables, truth.table_page, found.tables, ...
                                                found.table_page, least_iou, lobe);
    [shares.true_unit, shares.true_size] = deal(truth.table_page, truth.tables.area(:, 1 + lobe));
    [shares.found_unit, shares.found_size] = deal(found.table_page, found.tables.area(:, 1 + lobe));
    both = shares.true_size(shares.left, 1) + shares.found_size(shares.right, 1);
    shares.shared = both .* shares.iou ./ (1 + shares.iou);
    counts = twinbench.kit.verdicts.count_verdicts(shares, page_count);
end

function content = curve_table(data, options, quirks)
    thresholds = (25:50) / 50;
    fine = twinbench.scorers.ctdar.scoring.score(data, options, quirks, twinbench.core.Run.of('ctdar'), ...
                                                 thresholds);
    content = twinbench.kit.verdicts.threshold_curves(thresholds, sum(fine.correct, 1), ...
                                                      sum(fine.n_gt), sum(fine.n_pred));
end

function content = breakdown(compared, tables, verdicts)
    structure = {};
    if ~isempty(compared)
        structure = {feval(tables.relations), ...
                     [numel(compared.wanted.first), numel(compared.given.first)]};
    end
    content = twinbench.kit.verdicts.error_table(verdicts, structure{:});
end

function content = relation_table(compared, truth, found, pages)
    [wanted, given] = twinbench.scorers.ctdar.scoring.relation_keys(compared, 1);
    wrong = sortrows([listed(1, truth, compared.wanted, ~ismember(wanted, given))
                      listed(2, found, compared.given, ~ismember(given, wanted))]);
    kinds = {'missed'; 'false'};
    directions = {'horizontal'; 'vertical'};
    content = struct('page', {pages(wrong(:, 1), 1)}, 'kind', {kinds(wrong(:, 2), 1)}, ...
                     'table', wrong(:, 3), 'direction', {directions(wrong(:, 4) + 1, 1)}, ...
                     'first_row', wrong(:, 5), 'first_col', wrong(:, 6), ...
                     'second_row', wrong(:, 7), 'second_col', wrong(:, 8));
end

function values = listed(kind, layout, relations, is_wrong)
    wrong = twinbench.core.groups.take(relations, is_wrong);
    owner = layout.cell_table(wrong.first, 1);
    page = layout.table_page(owner, 1);
    number = owner - twinbench.core.groups.count_below(layout.table_page, page);
    values = [page, repmat(kind, size(page)), number, wrong.vertical, ...
              layout.spans(wrong.first, 1:2), layout.spans(wrong.second, 1:2)];
end

function drawing = draw(truth, found, name, page)
    layers = [layers_of('truth', truth, page), layers_of('prediction', found, page)];
    drawing = struct('layers', layers, 'caption', '', 'picture', '', 'size', []);
    for ending = {'.jpg', '.jpeg', '.png', '.tif', '.tiff'}
        if isempty(drawing.picture) && isfile(truth.sources{page})
            drawing.picture = twinbench.formats.files.find_file(fileparts(truth.sources{page}), ...
                                                                [name, ending{1}]);
        end
    end
end

function layers = layers_of(role, layout, page)
    mine = layout.table_page == page;
    layers = [layer_of(role, layout.tables, mine), ...
              layer_of(role, layout.cells, mine(layout.cell_table))];
end

function layer = layer_of(role, outlines, chosen)
    [shape, point] = twinbench.core.groups.expand(outlines.start(chosen), outlines.count(chosen));
    layer = struct('role', role, 'kind', 'polygon', 'points', outlines.points(point, :), ...
                   'shape', shape);
end
