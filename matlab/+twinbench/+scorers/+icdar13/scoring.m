classdef scoring
    %SCORING Count what each document's tables share with its results, in the better variant of its truth.

    methods (Static)

        function scored = score(data, run)
            %SCORE Match the tables of every variant, count, and score each document by its better variant.
            %   The detail has data, measure and:
            %       variant   each document's better variant
            %       counts    each document's counts in that variant
            %       cascade   its counts in the variant that the cascade figures use
            %       outcomes  a row for each true table and each unmatched predicted one of the better
            %                 variants; truth and pred are rows of the layouts, or 0
            %       shares    the overlaps of all tables, with variants as the units
            %       true_row, pred_row  the row in its layout of each table of shares
            task = run.options.task;
            if strcmp(task, 'reg')
                measure = twinbench.scorers.icdar13.regions.measure_regions(data, ...
                                                                            run.has('rotated-page-box'), run);
            else
                measure = twinbench.scorers.icdar13.relations.measure_relations(data, run);
            end
            [truth, pred, pairs] = twinbench.scorers.icdar13.matching.candidates(data, measure, ...
                                                                                 run.options.across_pages);
            [matches, used_up] = twinbench.scorers.icdar13.matching.match(pairs, task, ...
                                                                          run.has('first-come-matching'), ...
                                                                          run.has('tie-removes-wrong'));
            outcomes = outcomes_of(truth, pred, pairs, matches, used_up);
            outcomes.document = data.truth.document(outcomes.variant, 1);
            if strcmp(task, 'reg')
                outcomes = with_complete_and_pure(outcomes);
            else
                outcomes.counted = ~is_dropped(outcomes, data, run);
            end

            by_variant = sum_by_variant(outcomes, numel(data.truth.variants));
            better = better_variants(by_variant, data.truth);
            cascade = better;
            if run.has('alternatives-ignored')
                cascade = (1:numel(better))';
            end
            note_matching(data, truth, pairs, run);
            if strcmp(task, 'reg')
                note_cascade(by_variant, better, cascade, run);
            end

            kept = twinbench.core.groups.where(ismember(outcomes.variant, better));
            [~, order] = sort(outcomes.document(kept));
            detail = struct('data', data, 'measure', measure, 'variant', better);
            detail.counts = twinbench.core.groups.take(by_variant, better);
            detail.cascade = twinbench.core.groups.take(by_variant, cascade);
            detail.outcomes = twinbench.core.groups.take(outcomes, kept(order));
            detail.shares = struct('true_unit', truth.variant, 'true_size', truth.size, ...
                                   'pred_unit', pred.variant, 'pred_size', pred.size, ...
                                   'left', pairs.truth, 'right', pairs.pred, 'shared', pairs.overlap);
            [detail.true_row, detail.pred_row] = deal(truth.row, pred.row);
            rates = rates_of(detail.counts);
            scored = struct('item', {data.truth.documents}, 'score', rates.f1, 'parts', rates, ...
                            'detail', detail);
        end

        function metrics = reduce(sums, ~)
            %REDUCE The means of the documents' precision and recall, and the F1 of those means.
            precision = sums.precision ./ sums.count;
            recall = sums.recall ./ sums.count;
            metrics = {'precision', precision
                       'recall', recall
                       'f1', twinbench.kit.rates.f1(precision, recall)};
        end

        function metrics = more_metrics(scored, run)
            %MORE_METRICS The totals with their rates, the cascade figures and each document's counts.
            [counts, documents] = deal(scored.detail.counts, scored.detail.data.truth.documents);
            totals = totals_of(counts);
            micro = rates_of(totals);
            metrics = [strcat('micro_', fieldnames(micro)), struct2cell(micro)
                       {'documents', numel(documents)}
                       fieldnames(totals), struct2cell(totals)];
            listed = {'gt'; 'detected'; 'correct'};
            if strcmp(run.options.task, 'reg')
                metrics = [metrics; cascade_figures(totals_of(scored.detail.cascade), run)];
                listed = [listed; {'complete'; 'pure'}];
            end
            keys = strcat(repmat(documents', numel(listed), 1), '/', repmat(listed, 1, numel(documents)));
            values = cell2mat(cellfun(@(name) counts.(name)', listed, 'UniformOutput', false));
            metrics = [metrics; keys(:), num2cell(values(:))];
        end

        function check(data, run)
            %CHECK Find the regions that are off their page, and the cells that are hidden or lack text.
            if run.has_labels() && strcmp(run.options.task, 'reg')
                twinbench.scorers.icdar13.regions.measure_regions(data, false, run);
            elseif run.has_labels()
                twinbench.scorers.icdar13.relations.measure_relations(data, run);
            end
        end

    end
end

function outcomes = outcomes_of(truth, pred, pairs, matches, used_up)
    % A row for each true table, then one for each predicted table that is still free.
    is_free = true(size(pred.row));
    is_free(used_up) = false;
    free = twinbench.core.groups.take(pred, is_free);
    outcomes.variant = [truth.variant; free.variant];
    outcomes.truth = [truth.row; 0 * free.row];
    outcomes.pred = [0 * truth.row; free.row];
    outcomes.gt = [truth.size; 0 * free.row];
    outcomes.detected = [0 * truth.row; free.size];
    outcomes.correct = zeros(size(outcomes.gt));

    matched = pairs.truth(matches);
    outcomes.pred(matched) = pred.row(pairs.pred(matches));
    outcomes.detected(matched) = pairs.pred_size(matches);
    outcomes.correct(matched) = pairs.overlap(matches);
    outcomes.gt_tables = outcomes.truth > 0;
    outcomes.matched = outcomes.truth > 0 & outcomes.pred > 0;
    outcomes.fp_tables = outcomes.truth == 0;
    outcomes.counted = true(size(outcomes.gt));
end

function outcomes = with_complete_and_pure(outcomes)
    % A match is complete if it holds all of its table's glyphs, and pure if it holds no others.
    outcomes.complete = outcomes.matched & outcomes.correct == outcomes.gt;
    outcomes.pure = outcomes.matched & outcomes.correct == outcomes.detected;
    outcomes.complete_pure = outcomes.complete & outcomes.pure;
end

function marked = is_dropped(outcomes, data, run)
    % Mark the rows whose relations a quirk leaves out of the sums.
    answered = data.answered(outcomes.document, 1);
    missed = outcomes.gt_tables & ~outcomes.matched & ~data.is_set_aside(outcomes.document, 1);
    negligible = outcomes.matched & is_negligible(outcomes.gt, outcomes.detected, outcomes.correct);
    marked = (missed & answered & run.has('missed-table-dropped')) | ...
        (missed & ~answered & run.has('missing-file')) | ...
        (negligible & run.has('empty-table-dropped'));
end

function marked = is_negligible(true_size, pred_size, overlap)
    least_precision = 0.001;
    is_tiny = overlap > 0 & overlap ./ pred_size < least_precision;
    marked = true_size == 0 | pred_size == 0 | is_tiny;
end

function by_variant = sum_by_variant(outcomes, variant_count)
    sum_of = @(column) twinbench.core.groups.sum_by(outcomes.variant, column, variant_count);
    for name = {'gt', 'detected', 'correct'}
        by_variant.(name{1}) = sum_of(outcomes.(name{1}) .* outcomes.counted);
    end
    table_counts = {'gt_tables', 'matched', 'fp_tables', 'complete', 'pure', 'complete_pure'};
    for name = table_counts(isfield(outcomes, table_counts))
        by_variant.(name{1}) = sum_of(outcomes.(name{1}));
    end
end

function better = better_variants(by_variant, truth)
    % Variant b is kept unless variant a has the higher F1.
    rates = rates_of(by_variant);
    better = (1:numel(truth.documents))';
    second = (numel(better) + 1:numel(rates.f1))';
    wins = second(rates.f1(second, 1) >= rates.f1(truth.document(second, 1), 1));
    better(truth.document(wins)) = wins;
end

function rates = rates_of(counts)
    rates.precision = twinbench.kit.rates.ratio(counts.correct, counts.detected);
    rates.recall = twinbench.kit.rates.ratio(counts.correct, counts.gt);
    rates.f1 = twinbench.kit.rates.f1(rates.precision, rates.recall);
end

function metrics = cascade_figures(totals, run)
    if run.has('purity-always-one')
        totals.pure = totals.matched;
        totals.complete_pure = totals.complete;
    end
    if run.has('false-positives-ignored')
        totals.fp_tables = 0;
    end
    precision = twinbench.kit.rates.ratio(totals.complete_pure, totals.matched + totals.fp_tables);
    recall = twinbench.kit.rates.ratio(totals.complete_pure, totals.gt_tables);
    metrics = {'cascade/completeness', twinbench.kit.rates.ratio(totals.complete, totals.gt_tables)
               'cascade/purity', twinbench.kit.rates.ratio(totals.pure, totals.matched)
               'cascade/precision', precision
               'cascade/recall', recall
               'cascade/f1', twinbench.kit.rates.f1(precision, recall)};
end

function note_matching(data, truth, pairs, run)
    % These findings describe the published matching, so that both protocols report the same.
    task = run.options.task;
    count = @(tables) count_once(truth.variant(tables), data.truth);
    in_turn = twinbench.scorers.icdar13.matching.match(pairs, task, true, false);
    best_first = twinbench.scorers.icdar13.matching.match(pairs, task, false, false);
    run.note('first-come-matching', count(unique(pairs.truth(setxor(in_turn, best_first)))));
    if strcmp(task, 'reg')
        [matches, used_up] = twinbench.scorers.icdar13.matching.match(pairs, task, true, true);
        run.note('tie-removes-wrong', count(pairs.truth(matches(pairs.pred(matches, 1) ~= used_up))));
        return
    end
    matched = twinbench.core.groups.take(pairs, in_turn);
    is_usable = data.answered & ~data.is_set_aside;
    missed = truth.size > 0 & is_usable(data.truth.document(truth.variant, 1), 1);
    missed(matched.truth) = false;
    run.note('missed-table-dropped', count(missed));
    true_size = truth.size(matched.truth, 1);
    dropped = is_negligible(true_size, matched.pred_size, matched.overlap);
    run.note('empty-table-dropped', count(matched.truth(dropped & true_size + matched.pred_size > 0)));
end

function count = count_once(variants, truth)
    % Count findings, given each one's variant. A document counts by its variant with the most.
    by_variant = twinbench.core.groups.sum_by(variants, 1, numel(truth.variants));
    count = sum(accumarray(truth.document, by_variant, [], @max));
end

function note_cascade(by_variant, better, cascade, run)
    impure = by_variant.matched - by_variant.pure;
    run.note('purity-always-one', sum(impure(cascade)));
    run.note('false-positives-ignored', sum(by_variant.fp_tables(cascade)));
    counts = [by_variant.gt_tables, by_variant.matched, by_variant.fp_tables, ...
              by_variant.complete, by_variant.pure, by_variant.complete_pure];
    run.note('alternatives-ignored', any(counts(better, :) ~= counts(1:numel(better), :), 2));
end

function totals = totals_of(counts)
    totals = structfun(@sum, counts, 'UniformOutput', false);
end
