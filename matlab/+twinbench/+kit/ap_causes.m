classdef ap_causes
    %AP_CAUSES Why detections lose AP, after TIDE (Bolya et al., ECCV 2020), with the AP of each mending.
    %   A label is a category or a description, and a group is an image with one label. Boxes are rows
    %   [x, y, width, height]. A task has a benchmark's boxes and rules:
    %       pred        all detections in file order, also those over the cap: image, label, box (NaN if
    %                   unusable), score and is_outside (of every size range, so dropped where not true)
    %       truths      in the order that decides ties: image, label, box, the marks is_counted, is_crowd
    %                   and is_void of average_precision.match, is_spoilt (by a quirk about ids, so that no
    %                   fault of the system's loses it) and is_absent (from the matching, through that)
    %       noun        what the benchmark calls a label
    %       label_name, label_curve, is_description   columns with a row for each label
    %       cap         the most detections of a group that take part
    %       score_ties, recall_grid                   as for average_precision.measure
    %       metric      a key; figure(ap) gives its value, and unspoilt() that without the quirks about ids

    methods (Static)

        function verdicts = judge(task)
            %JUDGE Give each box that costs points the first cause that fits it.
            %   VERDICTS has the task, and pred: the detections that take part or could after a mending,
            %   RANKED by group. These also have their row in the task, takes_part, true_at, cause,
            %   partner (the truth that the cause is about, or 0), its iou, and is_saved (a mending turns
            %   it into its partner's detection). For each truth there are taker, the detection that takes
            %   it at an IoU of 0.5 or else 0, and true_cause.
            touching = 0.1; % the IoU below which a detection is not meant for a truth
            [truths, code, every] = deal(task.truths, codes(), every_threshold());
            pred = within_reach(task);
            [group, true_group] = deal(groups_of(task, pred), groups_of(task, truths));
            near = twinbench.kit.average_precision.close_pairs(group, pred.box, true_group, truths.box, ...
                                                               truths.is_crowd, touching);
            near = take(near, pred.takes_part(near.pred, 1));
            tight = take(near, near.iou >= 0.5);
            [pred.true_at, dropped_at, taken] = match(truths, pred, group, tight);
            taker = zeros(size(true_group));
            taker(taken.truth) = taken.pred;
            is_sought = truths.is_counted & ~truths.is_spoilt;
            is_free = is_sought & taker == 0;
            sought = @(pairs) take(pairs, is_sought(pairs.truth, 1));

            is_false = pred.takes_part & pred.true_at == 0 & dropped_at ~= every;
            is_false(tight.pred(truths.is_spoilt(tight.truth))) = false;
            is_costly = outrank_a_true_one(task, pred);
            [pred.cause, pred.partner, pred.iou] = deal(zeros(size(group)));

            pred = blame(pred, code.loose, sought(taken), pred.true_at ~= every);
            is_description = task.is_description(pred.label, 1);
            pred.cause(is_false & is_description & ~ismember(group, true_group)) = code.negative;
            pred.cause(is_false & isnan(pred.box(:, 1))) = code.unusable;
            pred = blame(pred, code.duplicate, sought(tight), is_false);
            across = in_image(pred, is_false & pred.cause == 0, truths, is_free);
            is_alike = is_description(across.pred, 1) == task.is_description(truths.label(across.truth), 1);
            pred = blame(pred, code.other, take(across, is_alike), is_false);
            is_saved = pred.cause == code.loose | pred.cause == code.other;
            pred = blame(pred, code.other, take(across, ~is_alike), is_false);
            % Of the many detections that cost nothing, only those near a free truth matter.
            is_asked = is_costly;
            is_asked(near.pred(is_free(near.truth))) = true;
            across = in_image(pred, is_false & pred.cause == 0 & is_asked, truths, is_sought & ~is_free);
            pred = blame(pred, code.other, across, is_false);
            pred = blame(pred, code.misplaced, sought(near), is_false);
            pred.cause(is_false & pred.cause == 0) = code.background;

            is_saved = is_saved | pred.cause == code.misplaced & ismember(pred.partner, find(is_free));
            saved = twinbench.core.groups.where(is_saved);
            claim = pred.partner * code.ids + pred.cause;
            saved = saved(twinbench.kit.average_precision.ranked(claim(saved), pred.score(saved)), 1);
            is_saved(saved) = twinbench.core.groups.opens_run(claim(saved));
            pred.cause(~(is_costly | is_saved)) = 0;
            pred.is_saved = is_saved;
            true_cause = code.missed * is_free + code.ids * truths.is_spoilt;
            true_cause(pred.partner(is_saved)) = 0;
            verdicts = struct('task', task, 'pred', pred, 'taker', taker, 'true_cause', true_cause);
        end

        function found = losses(verdicts, score)
            %LOSSES The causes of the metric's being SCORE. Their rows are those of the verdicts.
            most_offered = 1000; % to be drawn
            [task, pred, truths] = deal(verdicts.task, verdicts.pred, verdicts.task.truths);
            % The order of equal scores can spare a false detection its cost.
            if score > 1 - twinbench.kit.items.noise()
                none = twinbench.kit.causes.cause('missed', 0, 0, score, []);
                found = struct('metric', task.metric, 'score', score, 'causes', none);
                return
            end
            names = {'loose box', 'unusable box', 'negative description', 'duplicate', ...
                     ['other ', task.noun], 'misplaced box', 'background', 'missed', 'ground truth ids'};
            [pool, code, causes] = deal(pool_of(verdicts), codes(), cell(size(names)));
            for k = 1:numel(names)
                if k < code.missed
                    [row, image] = deal(twinbench.core.groups.where(pred.cause == k), pred.image);
                    order = twinbench.kit.average_precision.ranked(pred.true_at(row), pred.score(row));
                    out_of = nnz(pred.takes_part);
                else
                    [row, image] = deal(twinbench.core.groups.where(verdicts.true_cause == k), truths.image);
                    [~, order] = sort(-truths.box(row, 3) .* truths.box(row, 4));
                    out_of = nnz(truths.is_counted | truths.is_spoilt & k == code.ids);
                end
                if isempty(row)
                    value = score;
                elseif k == code.ids
                    value = task.unspoilt();
                else
                    value = mended(task, pool, k);
                end
                worst = row(order(1:min(end, most_offered)), 1);
                worst = worst(twinbench.core.groups.is_first(image(worst, 1)), 1);
                causes{k} = twinbench.kit.causes.cause(names{k}, numel(row), out_of, value, worst);
            end
            found = struct('metric', task.metric, 'score', score, 'causes', [causes{:}]);
        end

    end
end

function code = codes()
    % A box's cause is one of these, or 0 for none. The last two are of truths.
    code = struct('loose', 1, 'unusable', 2, 'negative', 3, 'duplicate', 4, 'other', 5, 'misplaced', 6, ...
                  'background', 7, 'missed', 8, 'ids', 9);
end

function bits = every_threshold()
    bits = twinbench.kit.average_precision.every_threshold();
end

function content = take(content, selection)
    content = twinbench.core.groups.take(content, selection);
end

function group = groups_of(task, boxes)
    group = (boxes.image - 1) * numel(task.label_curve) + boxes.label;
end

function pred = within_reach(task)
    [group, tie_break] = deal(groups_of(task, task.pred), task.pred.box);
    if task.score_ties
        tie_break = [];
    end
    row = twinbench.kit.average_precision.ranked(group, task.pred.score, tie_break);
    place = twinbench.core.groups.place_in_run(group(row));
    % A mending frees at most the places under the cap.
    is_kept = place <= 2 * task.cap;
    pred = take(task.pred, row(is_kept, 1));
    [pred.row, pred.takes_part] = deal(row(is_kept, 1), place(is_kept, 1) <= task.cap);
end

function [true_at, dropped_at, made] = match(truths, pred, group, pairs)
    % Where each detection is true and where dropped, and the pairs that are made at 0.5.
    pairs = take(pairs, ~truths.is_absent(pairs.truth, 1));
    marks = {truths.is_counted, truths.is_crowd, truths.is_void};
    [true_at, dropped_at, is_made] = twinbench.kit.average_precision.match(pairs, group, marks{:});
    dropped_at(pred.is_outside) = every_threshold() - true_at(pred.is_outside);
    made = take(pairs, is_made);
end

function pred = blame(pred, code, pairs, is_open)
    pairs = take(pairs, is_open(pairs.pred, 1) & pred.cause(pairs.pred, 1) == 0);
    order = twinbench.kit.average_precision.ranked(pairs.pred, pairs.iou);
    best = take(pairs, order(twinbench.core.groups.opens_run(pairs.pred(order)), 1));
    pred.cause(best.pred) = code;
    pred.partner(best.pred) = best.truth;
    pred.iou(best.pred) = best.iou;
end

function marked = outrank_a_true_one(task, pred)
    % A false detection below the last true one of its curve costs nothing.
    [curve, lowest] = deal(task.label_curve(pred.label, 1), NaN(max(task.label_curve), 1));
    hits = twinbench.core.groups.where(pred.true_at > 0);
    [~, order] = sort(-pred.score(hits));
    lowest(curve(hits(order))) = pred.score(hits(order));
    marked = pred.score >= lowest(curve, 1);
end

function pairs = in_image(pred, is_tried, truths, is_offered)
    % The close pairs of the marked boxes, whatever their labels.
    [row, true_row] = deal(twinbench.core.groups.where(is_tried), twinbench.core.groups.where(is_offered));
    truths = take(truths, true_row);
    pairs = twinbench.kit.average_precision.close_pairs(pred.image(row, 1), pred.box(row, :), ...
                                                        truths.image, truths.box, truths.is_crowd);
    [pairs.pred, pairs.truth] = deal(row(pairs.pred, 1), true_row(pairs.truth, 1));
end

function [saved, added] = replacements(verdicts)
    % What the saved detections become, and an exact and sure one for each missed truth.
    [task, truths, code] = deal(verdicts.task, verdicts.task.truths, codes());
    saved = take(verdicts.pred, verdicts.pred.is_saved);
    is_moved = saved.cause ~= code.other;
    saved.box(is_moved, :) = truths.box(saved.partner(is_moved), :);
    saved.label = truths.label(saved.partner, 1);

    added = take(truths, verdicts.true_cause == code.missed & all(truths.box(:, 3:4) > 0, 2));
    [group, order] = sort(groups_of(task, added));
    added = take(added, order(twinbench.core.groups.place_in_run(group) <= task.cap, 1));
    none = zeros(numel(added.image), 1);
    [added.score, added.is_outside, added.row] = deal(none + realmax(), none > 0, none + 1);
    added.cause = none + code.missed;
end

function pool = pool_of(verdicts)
    % The detections and all their replacements are ranked and paired once, in one pool. A mending
    % then only chooses which of them are present.
    [task, truths] = deal(verdicts.task, verdicts.task.truths);
    [saved, added] = replacements(verdicts);
    for name = {'image', 'label', 'box', 'score', 'is_outside', 'row'}
        pool.(name{1}) = [verdicts.pred.(name{1}); saved.(name{1}); added.(name{1})];
    end
    % A row goes with the mending of its cause, or comes with it if that is negative.
    pool.change = [verdicts.pred.cause; -saved.cause; -added.cause];
    pool.group = groups_of(task, pool);
    tie_breaks = {pool.box, pool.row};
    order = twinbench.kit.average_precision.ranked(pool.group, pool.score, tie_breaks{1 + task.score_ties});
    pool = take(pool, order);
    true_group = groups_of(task, truths);
    pool.pairs = twinbench.kit.average_precision.close_pairs(pool.group, pool.box, true_group, ...
                                                             truths.box, truths.is_crowd);
    is_over = twinbench.core.groups.place_in_run(pool.group) == task.cap + 1;
    pool.full = twinbench.core.groups.where(ismember(pool.group, pool.group(is_over)));

    curve = task.label_curve(pool.label, 1);
    pool.order = twinbench.kit.average_precision.ranked(curve, pool.score);
    pool.curves = struct('count', max(task.label_curve), 'curve', curve(pool.order, 1), ...
                         'unit', pool.image(pool.order, 1), 'score', pool.score(pool.order, 1), ...
                         'true_curve', task.label_curve(truths.label(truths.is_counted), 1), ...
                         'true_unit', truths.image(truths.is_counted, 1));
end

function value = mended(task, pool, code)
    is_present = pool.change == -code | pool.change >= 0 & pool.change ~= code;
    row = pool.full(is_present(pool.full), 1);
    is_present(row) = twinbench.core.groups.place_in_run(pool.group(row)) <= task.cap;
    pairs = take(pool.pairs, is_present(pool.pairs.pred, 1));
    [true_at, dropped_at] = match(task.truths, pool, pool.group, pairs);
    dropped_at(~is_present) = every_threshold();
    curves = pool.curves;
    [curves.true_at, curves.dropped_at] = deal(true_at(pool.order, 1), dropped_at(pool.order, 1));
    measures = twinbench.kit.average_precision.measure(curves, task.score_ties, task.recall_grid);
    value = task.figure(measures.ap);
end
