classdef explaining
    %EXPLAINING The tables behind cTDaR's scores.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            [data, compared] = deal(scored.detail.data, scored.detail.compared);
            verdicts = twinbench.core.Lazy(@() page_verdicts(data, run));
            scored_items = @() twinbench.core.contract.scored_items(scored);
            tables.items = @() twinbench.core.values.with_fields(scored_items(), verdicts.value());
            tables.curves = @() curve_table(data, run);
            tables.errors = @() error_table(data, compared, verdicts.value());
            tables.pages = @() page_table(scored.detail, run.entry.data.thresholds');
            if ~isempty(compared)
                tables.relations = @() relation_table(data, compared);
            end
            drawings = twinbench.kit.verdicts.drawing_tables(tables.items, @(page) draw(data, page));
            tables = twinbench.core.values.with_fields(tables, drawings);
        end

    end
end

function counts = page_verdicts(data, run)
    least_iou = 1e-6;
    column = 1 + run.has('self-crossing-lobe');
    shares = twinbench.scorers.ctdar.scoring.table_pairs(data, least_iou, run.aside());
    [shares.true_unit, shares.true_size] = deal(data.truth.table_page, data.truth.tables.area(:, column));
    [shares.pred_unit, shares.pred_size] = deal(data.pred_page, data.pred.tables.area(:, column));
    both = shares.true_size(shares.left, 1) + shares.pred_size(shares.right, 1);
    shares.shared = both .* shares.iou ./ (1 + shares.iou);
    counts = twinbench.kit.verdicts.count_verdicts(shares, numel(data.pages));
end

function content = curve_table(data, run)
    thresholds = (25:50) / 50;
    fine = twinbench.scorers.ctdar.scoring.count_pages(data, thresholds, run.aside());
    content = twinbench.kit.verdicts.threshold_curves(thresholds, sum(fine.correct, 1), ...
                                                      sum(fine.n_gt), sum(fine.n_pred));
end

function content = error_table(data, compared, verdicts)
    if isempty(compared)
        content = twinbench.kit.verdicts.error_table(verdicts);
    else
        totals = [numel(compared.truth.first), numel(compared.pred.first)];
        content = twinbench.kit.verdicts.error_table(verdicts, relation_table(data, compared), totals);
    end
end

function content = page_table(detail, thresholds)
    results = {'missing'; 'read'; 'unreadable'};
    repeated = @(column) repmat(column, numel(thresholds), 1);
    content.threshold = reshape(repmat(thresholds, numel(detail.n_gt), 1), [], 1);
    content.page = repeated(detail.data.pages);
    content.result = repeated(results(1 + detail.data.answered + 2 * detail.data.unreadable));
    content.n_gt = repeated(detail.n_gt);
    content.n_pred = repeated(detail.n_pred);
    content.correct = detail.correct(:);
end

function content = relation_table(data, compared)
    shared = @twinbench.scorers.ctdar.relations.shared_relations;
    [is_found, is_correct] = shared(compared.truth, compared.pred, compared.mapped(:, 1));
    wrong = sortrows([listed(1, data.truth, data.truth.table_page, compared.truth, ~is_found)
                      listed(2, data.pred, data.pred_page, compared.pred, ~is_correct)]);
    kinds = {'missed'; 'false'};
    directions = {'horizontal'; 'vertical'};
    content = struct('page', {data.pages(wrong(:, 1), 1)}, 'kind', {kinds(wrong(:, 2), 1)}, ...
                     'table', wrong(:, 3), 'direction', {directions(wrong(:, 4) + 1, 1)}, ...
                     'first_row', wrong(:, 5), 'first_col', wrong(:, 6), ...
                     'second_row', wrong(:, 7), 'second_col', wrong(:, 8));
end

function values = listed(kind, layout, table_page, relations, is_wrong)
    wrong = twinbench.core.groups.take(relations, is_wrong);
    owner = layout.cell_table(wrong.first, 1);
    page = table_page(owner, 1);
    number = owner - twinbench.core.groups.count_below(table_page, page);
    values = [page, repmat(kind, size(page)), number, wrong.vertical, ...
              layout.spans(wrong.first, 1:2), layout.spans(wrong.second, 1:2)];
end

function drawing = draw(data, page)
    layers = [layers_of('truth', data.truth, data.truth.table_page == page), ...
              layers_of('prediction', data.pred, data.pred_page == page)];
    drawing = struct('layers', layers, 'caption', '', 'picture', '');
    source = data.truth.sources{page};
    for ending = {'.jpg', '.jpeg', '.png', '.tif', '.tiff'}
        if isempty(drawing.picture) && isfile(source)
            name = [data.pages{page}, ending{1}];
            drawing.picture = twinbench.formats.files.find_file(fileparts(source), name);
        end
    end
end

function layers = layers_of(role, layout, mine)
    layers = [layer_of(role, layout.tables, mine), ...
              layer_of(role, layout.cells, mine(layout.cell_table))];
end

function layer = layer_of(role, outlines, chosen)
    [shape, point] = twinbench.core.groups.expand(outlines.start(chosen), outlines.count(chosen));
    layer = struct('role', role, 'kind', 'polygon', 'points', outlines.points(point, :), ...
                   'shape', shape);
end
