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
            blame = twinbench.core.Lazy(@() twinbench.scorers.icdar13.blame.blame_documents(detail, run));
            losses = @() twinbench.scorers.icdar13.causes.find_losses(scored, blame.value(), run);
            draw = @(row, name) twinbench.scorers.icdar13.drawing.draw_document(scored, blame.value(), ...
                                                                                row, ...
                                                                                name, run);
            tables = twinbench.core.values.with_fields(tables, twinbench.kit.causes.tables(losses, draw));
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
    verdicts = twinbench.kit.verdicts.judge(detail.shares);
    by_variant = twinbench.kit.verdicts.count_verdicts(verdicts, numel(detail.data.truth.variants));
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
