classdef scoring
    %SCORING Count what each document's tables share with its results, in the better variant of its truth.

    methods (Static)

        function items = score(data, options, quirks, run)
            %SCORE Match the tables of every reading, count, and keep each document's better reading.
            %   data, reading       what was scored, and each document's better reading
            %   counts, cascade     its counts in that reading, and in the one of the cascade figures
            %   tables              a row for each true table and each unmatched result
            %   shares              the overlaps of all tables, with readings as the units
            %   relations           for str, builds the table of missed and false relations

            is_regions = strcmp(options.task, 'reg');
            if is_regions
                measure = twinbench.scorers.icdar13.regions.measure_regions(data, quirks, run);
            else
                measure = twinbench.scorers.icdar13.relations.measure_relations(data, options);
            end
            [truth, results] = sides(data, measure);
            pairs = candidate_pairs(data, truth, results, measure, options.across_pages);
            [matches, used_up] = twinbench.scorers.icdar13.matching.match(pairs, options.task, ...
                                                                ismember('first-come-matching', quirks), ...
                                                                ismember('tie-removes-wrong', quirks));
            found = outcomes(truth, results, pairs, matches, used_up);
            found.document = data.truth.document(found.reading, 1);
            if is_regions
                found = judge_regions(found);
            else
                found = drop_tables(found, data.answered(found.document, 1), quirks);
            end

            by_reading = sums(found, numel(data.truth.readings));
            better = better_readings(by_reading, data.truth);
            cascade = better;
            if ismember('alternatives-ignored', quirks)
                cascade = (1:numel(better))';
            end
            note_matching(data, truth, pairs, options.task, run);
            if is_regions
                note_cascade(by_reading, better, cascade, run);
            end

            found = twinbench.core.groups.take(found, ismember(found.reading, better));
            [~, order] = sort(found.document);
            found = twinbench.core.groups.take(found, order);
            items.data = data;
            items.reading = better;
            items.counts = twinbench.core.groups.take(by_reading, better);
            items.cascade = twinbench.core.groups.take(by_reading, cascade);
            items.tables = table_rows(data, found, is_regions);
            items.shares = struct('true_unit', truth.reading, 'true_size', truth.size, ...
                                  'found_unit', results.reading, 'found_size', results.size, ...
                                  'left', pairs.truth, 'right', pairs.result, 'shared', pairs.overlap);
            items.relations = [];
            if ~is_regions
                items.relations = @() measure.differences(found.truth, found.result);
            end
        end

        function [keys, values] = reduce(items, options, quirks)
            %REDUCE The means over documents, the sums, the cascade figures and each document's counts.

            documents = items.data.truth.documents;
            [precision, recall] = twinbench.scorers.icdar13.scoring.rates(items.counts);
            means = [mean(precision), mean(recall)];
            sums = structfun(@sum, items.counts, 'UniformOutput', false);
            [micro_precision, micro_recall, micro_f1] = twinbench.scorers.icdar13.scoring.rates(sums);
            keys = [{'precision', 'recall', 'f1', 'micro_precision', 'micro_recall', 'micro_f1', ...
                     'documents'}, fieldnames(sums)'];
            values = [means, twinbench.scorers.icdar13.scoring.harmonic_mean(means(1), means(2)), ...
                      micro_precision, micro_recall, micro_f1, numel(documents), ...
                      structfun(@sum, items.counts)'];

            listed = {'gt'; 'detected'; 'correct'};
            if strcmp(options.task, 'reg')
                keys = [keys, strcat('cascade/', {'completeness', 'purity', 'precision', 'recall', 'f1'})];
                values = [values, cascade(items.cascade, quirks)];
                listed = [listed; {'complete'; 'pure'}];
            end
            names = strcat(repmat(documents', numel(listed), 1), '/', ...
                           repmat(listed, 1, numel(documents)));
            counts = cellfun(@(name) items.counts.(name)', listed, 'UniformOutput', false);
            keys = [keys, reshape(names, 1, [])];
            values = [values, reshape(vertcat(counts{:}), 1, [])];
        end

        function [answered, total] = check(pred, gt, options, run)
            %CHECK How many documents have a result, and how many there are to score.

            task = options.task;
            if ~isempty(gt)
                [data, options] = twinbench.scorers.icdar13.reading.read(pred, gt, options, run);
                % Measuring finds the regions off their page, and the spans past the limit.
                if strcmp(task, 'reg')
                    twinbench.scorers.icdar13.regions.measure_regions(data, {}, run);
                else
                    twinbench.scorers.icdar13.relations.measure_relations(data, options);
                end
                [answered, total] = coverage(data);
                return
            end

            source = twinbench.scorers.icdar13.reading.open_source(pred, task, ['-', task, '-result.xml'], ...
                                                          'The prediction');
            if isempty(source.names)
                error('twinbench:icdar13:noMatch', ...
                      '%s has no NAME-%s-result.xml. Check the option task.', source.label, task);
            end
            results = source.tables(source.names, run);
            twinbench.scorers.icdar13.mixups.note_mixups(results, source.names, [], task, run);
            if strcmp(task, 'reg')
                twinbench.scorers.icdar13.regions.within_pages(results, inf(size(source.names)), run);
            else
                twinbench.kit.spans.expand_spans(results.cell_table, results.cell_span, ...
                                                 @(k) results.sources{results.file(k)});
            end
            answered = numel(source.names);
            total = [];
        end

        function [precision, recall, f1] = rates(counts)
            %RATES Precision, recall and F1 from the columns gt, detected and correct.

            precision = ratio(counts.correct, counts.detected);
            recall = ratio(counts.correct, counts.gt);
            f1 = twinbench.scorers.icdar13.scoring.harmonic_mean(precision, recall);
        end

        function f1 = harmonic_mean(precision, recall)
            %HARMONIC_MEAN F1, which is 0 where both rates are.

            f1 = ratio(2 * precision .* recall, precision + recall);
        end

    end
end

function [truth, results] = sides(data, measure)
    % The tables to score: their rows in the input, readings and sizes.
    truth.row = twinbench.core.groups.where(measure.truth_scored);
    truth.reading = data.truth.tables.file(truth.row, 1);
    truth.size = measure.truth_size(truth.row, 1);

    % Each reading gets a copy of its document's results.
    scored = twinbench.core.groups.where(measure.result_scored);
    counts = twinbench.core.groups.sum_by(data.results.file(scored), 1, numel(data.answered));
    starts = twinbench.core.groups.starts_of(counts);
    [results.reading, place] = twinbench.core.groups.expand(starts(data.truth.document), ...
                                                            counts(data.truth.document));
    results.row = scored(place, 1);
    results.size = measure.result_size(results.row, 1);
end

function pairs = candidate_pairs(data, truth, results, measure, across_pages)
    page = [data.truth.tables.page(truth.row, 1); data.results.page(results.row, 1)];
    [~, ~, sheet] = unique([[truth.reading; results.reading], page * ~across_pages], 'rows');
    sheet = sheet(:);
    count = numel(truth.row);
    [pairs.truth, pairs.result] = twinbench.kit.matching.pairs_within(sheet(1:count, 1), ...
                                                                      sheet(count + 1:end, 1));
    pairs.sheet = sheet(pairs.truth, 1);
    pairs.overlap = measure.overlaps(truth.row(pairs.truth, 1), results.row(pairs.result, 1));
    pairs.result_size = results.size(pairs.result, 1);
end

function found = outcomes(truth, results, pairs, matches, used_up)
    % A row for each true table, then one for each result that is still free. 0 is no table.
    is_free = true(size(results.row));
    is_free(used_up) = false;
    free = twinbench.core.groups.take(results, is_free);
    found.reading = [truth.reading; free.reading];
    found.truth = [truth.row; 0 * free.row];
    found.result = [0 * truth.row; free.row];
    found.gt = [truth.size; 0 * free.row];
    found.detected = [0 * truth.row; free.size];
    found.correct = zeros(size(found.gt));

    matched = pairs.truth(matches);
    found.result(matched) = results.row(pairs.result(matches));
    found.detected(matched) = pairs.result_size(matches);
    found.correct(matched) = pairs.overlap(matches);
    found.gt_tables = found.truth > 0;
    found.matched = found.truth > 0 & found.result > 0;
    found.fp_tables = found.truth == 0;
    found.counted = true(size(found.gt));
end

function found = judge_regions(found)
    found.complete = found.matched & found.correct == found.gt;
    found.pure = found.matched & found.correct == found.detected;
    found.complete_pure = found.complete & found.pure;
end

function found = drop_tables(found, answered, quirks)
    missed = found.gt_tables & ~found.matched;
    reasons = [missed & answered, missed & ~answered, ...
               found.matched & negligible(found.gt, found.detected, found.correct)];
    in_force = ismember({'missed-table-dropped', 'missing-file', 'empty-table-dropped'}, quirks);
    found.counted = ~any(reasons & in_force, 2);
end

function answer = negligible(true_size, detected, correct)
    least_precision = 0.001;
    answer = true_size == 0 | detected == 0 | (correct > 0 & correct ./ detected < least_precision);
end

function by_reading = sums(found, reading_count)
    for name = {'gt', 'detected', 'correct'}
        found.(name{1}) = found.(name{1}) .* found.counted;
    end
    names = {'gt', 'detected', 'correct', 'gt_tables', 'matched', 'fp_tables', ...
             'complete', 'pure', 'complete_pure'};
    for name = names(isfield(found, names))
        by_reading.(name{1}) = twinbench.core.groups.sum_by(found.reading, found.(name{1}), ...
                                                            reading_count);
    end
end

function better = better_readings(by_reading, truth)
    [~, ~, f1] = twinbench.scorers.icdar13.scoring.rates(by_reading);
    better = (1:numel(truth.documents))';
    second = (numel(better) + 1:numel(f1))';
    wins = second(f1(second, 1) >= f1(truth.document(second, 1), 1));
    better(truth.document(wins)) = wins;
end

function note_matching(data, truth, pairs, task, run)
    % These findings describe the published matching, so that both protocols report the same ones.
    count = @(tables) count_once(data.truth, truth.reading(tables));
    in_turn = twinbench.scorers.icdar13.matching.match(pairs, task, true, false);
    best_first = twinbench.scorers.icdar13.matching.match(pairs, task, false, false);
    run.note('first-come-matching', count(unique(pairs.truth(setxor(in_turn, best_first)))));
    if strcmp(task, 'reg')
        [matches, used_up] = twinbench.scorers.icdar13.matching.match(pairs, task, true, true);
        wrong = matches(pairs.result(matches, 1) ~= used_up);
        run.note('tie-removes-wrong', count(pairs.truth(wrong)));
        return
    end
    matched = twinbench.core.groups.take(pairs, in_turn);
    missed = truth.size > 0 & data.answered(data.truth.document(truth.reading, 1), 1);
    missed(matched.truth) = false;
    run.note('missed-table-dropped', count(missed));
    true_size = truth.size(matched.truth, 1);
    dropped = negligible(true_size, matched.result_size, matched.overlap) & ...
        true_size + matched.result_size > 0;
    run.note('empty-table-dropped', count(matched.truth(dropped)));
end

function count = count_once(truth, readings)
    % A document with two readings counts by the one with more findings.
    by_reading = twinbench.core.groups.sum_by(readings, 1, numel(truth.readings));
    count = sum(accumarray(truth.document, by_reading, [], @max));
end

function note_cascade(by_reading, better, cascade, run)
    run.note('purity-always-one', sum(by_reading.matched(cascade) - by_reading.pure(cascade)));
    run.note('false-positives-ignored', sum(by_reading.fp_tables(cascade)));
    counts = [by_reading.gt_tables, by_reading.matched, by_reading.fp_tables, ...
              by_reading.complete, by_reading.pure, by_reading.complete_pure];
    run.note('alternatives-ignored', nnz(any(counts(better, :) ~= counts(1:numel(better), :), 2)));
end

function content = table_rows(data, found, is_regions)
    content.document = found.document;
    content.page = max(0, or_zero(data.truth.tables.page, found.truth) + ...
                       or_zero(data.results.page, found.result) .* found.fp_tables);
    content.truth = or_zero(data.truth.tables.number, found.truth);
    content.result = or_zero(data.results.number, found.result);
    flags = {'counted'};
    if is_regions
        flags = {'complete', 'pure'};
    end
    for name = [{'gt', 'detected', 'correct'}, flags]
        content.(name{1}) = found.(name{1});
    end
end

function values = or_zero(column, places)
    column = [0; column];
    values = column(places + 1, 1);
end

function values = cascade(counts, quirks)
    sums = structfun(@sum, counts, 'UniformOutput', false);
    if ismember('purity-always-one', quirks)
        sums.pure = sums.matched;
        sums.complete_pure = sums.complete;
    end
    if ismember('false-positives-ignored', quirks)
        sums.fp_tables = 0;
    end
    parts = [sums.complete, sums.pure, sums.complete_pure, sums.complete_pure];
    wholes = [sums.gt_tables, sums.matched, sums.matched + sums.fp_tables, sums.gt_tables];
    values = ratio(parts, wholes);
    values(5) = twinbench.scorers.icdar13.scoring.harmonic_mean(values(3), values(4));
end

function value = ratio(part, whole)
    % Divide, with 0 where WHOLE is 0.

    value = part ./ whole;
    value(whole == 0) = 0;
end

function [answered, total] = coverage(data)
    % How many of the documents to score have a result, and their total.

    answered = nnz(data.answered);
    total = numel(data.answered);
end
