classdef explaining
    %EXPLAINING The tables behind cTDaR's scores.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            [data, compared] = deal(scored.detail.data, scored.detail.compared);
            judged = twinbench.core.Lazy(@() judge_tables(data, run));
            verdicts = twinbench.core.Lazy(@() twinbench.kit.verdicts.count_verdicts(judged.value(), ...
                                                                                     numel(data.pages)));
            scored_items = @() twinbench.core.contract.scored_items(scored);
            tables.items = @() twinbench.core.values.with_fields(scored_items(), verdicts.value());
            tables.curves = @() curve_table(data, run);
            tables.errors = @() error_table(data, compared, verdicts.value());
            tables.pages = @() page_table(scored.detail, run.entry.data.thresholds');
            if ~isempty(compared)
                tables.relations = @() relation_table(data, compared);
            end
            blame = twinbench.core.Lazy(@() twinbench.scorers.ctdar.causes.blame_pages(scored.detail, ...
                                                                                       judged.value(), run));
            losses = @() twinbench.scorers.ctdar.causes.find_losses(scored.detail, blame.value(), run);
            draw = @(page, name) twinbench.scorers.ctdar.drawing.draw_page(scored, blame.value(), page, name);
            tables = twinbench.core.values.with_fields(tables, twinbench.kit.causes.tables(losses, draw));
        end

    end
end

function verdicts = judge_tables(data, run)
    least_iou = 1e-6;
    pairs = twinbench.scorers.ctdar.scoring.table_pairs(data, least_iou, run.aside());
    shares = twinbench.scorers.ctdar.cell_causes.outline_shares(data.truth.tables, data.truth.table_page, ...
                                                                data.pred.tables, data.pred_page, pairs, run);
    verdicts = twinbench.kit.verdicts.judge(shares);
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
