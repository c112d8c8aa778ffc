classdef scoring
    %SCORING Match the detections within their pairs, and measure each group of pairs as one curve.

    methods (Static)

        function scored = score(data, run)
            %SCORE Score all images. An image's own score is the AP of all its boxes as one curve.
            %   The detail has the data, and judged: all detections, in the curve 1 for categories and 2
            %   for descriptions, with images as units. For each of those it has its row in the data, and
            %   is_positive: whether its pair has a truth. Its groups has each group as one curve, in the
            %   catalog's order, and measures likewise. Its is_scored marks the labels that take part, and
            %   boxes are the true boxes that do, with their row.
            most_mentions = 100000;
            [truth, kinds] = deal(data.truth, data.truth.labels.kind);
            parts_of = @(pair) twinbench.scorers.omnilabel.truth.parts_of(pair, numel(kinds));
            is_frequent = truth.mentions > most_mentions;
            run.note('frequent-label-dropped', is_frequent);
            is_scored = ~(is_frequent & run.has('frequent-label-dropped'));
            [~, true_label] = parts_of(truth.boxes.pair);
            boxes = scored_truths(truth.boxes, is_scored(true_label, 1), run);
            [image, label] = parts_of(data.pair);
            row = within_cap(data, is_scored(label, 1), run);
            [true_at, dropped_at, is_counted] = match(data.pair(row, 1), data.box(row, :), boxes, run);

            is_positive = twinbench.core.groups.find_sorted(data.pair(row, 1), unique(boxes.pair)) > 0;
            order = twinbench.kit.average_precision.ranked(sign(kinds(label(row), 1)), data.score(row, 1));
            [row, is_positive] = deal(row(order, 1), is_positive(order, 1));
            [true_image, true_label] = parts_of(boxes.pair(is_counted, 1));
            [kind, true_kind] = deal(kinds(label(row), 1), kinds(true_label, 1));
            judged = struct('count', 2, 'curve', 1 + sign(kind), 'unit', image(row, 1), ...
                            'score', data.score(row, 1), 'true_at', true_at(order, 1), ...
                            'dropped_at', dropped_at(order, 1), 'true_curve', 1 + sign(true_kind), ...
                            'true_unit', true_image);

            groups = cellfun(@(marks, true_marks) group_of(judged, marks, true_marks), ...
                             members(kind, is_positive), members(true_kind, true));
            measures = arrayfun(@(curves) twinbench.scorers.omnilabel.scoring.measured(curves, run, []), ...
                                groups);
            counts = cellfun('prodofsize', {groups.true_unit})';
            recall = max(vertcat(measures.recall), [], 2);
            run.note('recall-grid', twinbench.kit.average_precision.meet_raised_levels(counts, recall));
            is_tied = twinbench.kit.average_precision.are_tied(judged.curve, judged.score);
            run.note('score-ties', is_tied & counts(judged.curve, 1) > 0);

            [count, switches] = deal(numel(truth.image_id), {run.has('score-ties'), run.has('recall-grid')});
            scored.item = @() strsplit(strtrim(sprintf('%d ', truth.image_id)));
            scored.score = @() twinbench.kit.average_precision.unit_scores(judged, count, switches{:});
            scored.parts = struct('truths', twinbench.core.groups.sum_by(true_image, 1, count), ...
                                  'detections', twinbench.core.groups.sum_by(judged.unit, 1, count));
            scored.detail = struct('data', data, 'judged', judged, 'row', row, 'is_positive', is_positive, ...
                                   'groups', groups, 'measures', measures, 'is_scored', is_scored, ...
                                   'boxes', boxes);
        end

        function metrics = more_metrics(scored, run)
            %MORE_METRICS The published tool's 13 figures in its order, then the numbers of truths.
            [ap, recall] = deal(vertcat(scored.detail.measures.ap), vertcat(scored.detail.measures.recall));
            [categ, descr, at_50_and_75] = deal(1, 2, [1, 6]);
            means = mean(ap, 2);
            overall = twinbench.scorers.omnilabel.scoring.harmonic_mean(means(categ), means(descr), run);
            values = [overall; means; ap(descr, at_50_and_75)'; ap(categ, at_50_and_75)'
                      mean(recall([descr, categ], :), 2)];
            keys = [{'ap'}; strcat('ap_', run.entry.data.groups(:))
                    {'ap50_descr'; 'ap75_descr'; 'ap50_categ'; 'ap75_categ'; 'ar_descr'; 'ar_categ'}];

            run.note('mean-epsilon', values(1) > 0);
            run.note('minus-one', isnan(values));
            values(isnan(values) & run.has('minus-one')) = -1;
            counts = cellfun('prodofsize', {scored.detail.groups.true_unit});
            metrics = [keys, num2cell(values); {'n_categ', counts(categ); 'n_descr', counts(descr)}];
        end

        function measures = measured(curves, run, weights)
            %MEASURED Measure curves under the quirks in force.
            measures = twinbench.kit.average_precision.measure(curves, run.has('score-ties'), ...
                                                               run.has('recall-grid'), weights);
        end

        function ap = harmonic_mean(categories, descriptions, run)
            %HARMONIC_MEAN The metric ap from the AP of categories and of descriptions; NaN if either is.
            epsilon = 0.00001;
            below = categories + descriptions + epsilon * run.has('mean-epsilon');
            below(below == 0) = 1;
            ap = 2 * categories .* descriptions ./ below;
        end

        function marked = are_outside(box, run)
            %ARE_OUTSIDE Mark the boxes that the quirk size-ranges ignores.
            largest_size = 1e10;
            is_huge = box(:, 3) .* box(:, 4) > largest_size;
            run.note('size-ranges', is_huge);
            marked = is_huge & run.has('size-ranges');
        end

        function most = cap()
            %CAP The most detections of a pair that take part.
            most = 100;
        end

    end
end

function boxes = scored_truths(boxes, is_scored, run)
    % The true boxes that take part, in the order that decides ties.
    run.note('repeated-description', boxes.is_repeat);
    boxes.row = (1:numel(boxes.pair))';
    is_kept = run.has('repeated-description') | ~boxes.is_repeat;
    boxes = twinbench.core.groups.take(boxes, is_kept & is_scored);
    if ~run.has('score-ties')
        [~, order] = sortrows([boxes.box, boxes.is_crowd]);
        boxes = twinbench.core.groups.take(boxes, order);
    end
end

function row = within_cap(data, is_scored, run)
    % The detections that take part, ranked by pair.
    cap = twinbench.scorers.omnilabel.scoring.cap();
    tie_break = [];
    if ~run.has('score-ties')
        tie_break = data.box;
    end
    row = twinbench.kit.average_precision.ranked(data.pair, data.score, tie_break);
    is_cut = twinbench.core.groups.place_in_run(data.pair(row)) > cap;
    run.note('over-the-cap', is_cut, 'cap', cap);
    row = row(~is_cut & is_scored(row, 1), 1);
end

function [true_at, dropped_at, is_counted] = match(pair, box, boxes, run)
    % Where each detection is true and where it is dropped, and which true BOXES count.
    is_counted = ~twinbench.scorers.omnilabel.scoring.are_outside(boxes.box, run) & ~boxes.is_crowd;
    near = twinbench.kit.average_precision.close_pairs(pair, box, boxes.pair, boxes.box, boxes.is_crowd);
    is_near = twinbench.core.groups.sum_by(near.truth, 1, numel(is_counted)) > 0;
    run.note('id-zero', boxes.is_zero & is_counted & is_near);
    [true_at, dropped_at] = twinbench.kit.average_precision.match(near, pair, is_counted, boxes.is_crowd, ...
                                                                  boxes.is_zero & run.has('id-zero'));
    is_outside = twinbench.scorers.omnilabel.scoring.are_outside(box, run);
    dropped_at(is_outside) = twinbench.kit.average_precision.every_threshold() - true_at(is_outside);
end

function marks = members(kind, is_positive)
    % Mark the boxes of each group, in the catalog's order.
    marks = {kind == 0; kind > 0; kind > 0 & is_positive; kind == 1; kind == 2; kind == 3};
end

function curves = group_of(judged, marks, true_marks)
    curves = twinbench.kit.average_precision.rows_of(judged, marks);
    [curves.count, curves.curve, curves.true_curve] = deal(1, ones(nnz(marks), 1), ones(nnz(true_marks), 1));
    curves.true_unit = judged.true_unit(true_marks, 1);
end
