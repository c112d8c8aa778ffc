classdef average_precision
    %AVERAGE_PRECISION COCO's way to judge scored detections: matching, and AP at 101 recall levels.
    %   A group is where a detection may find its truth, such as an image and a category. A curve is what
    %   is ranked together, such as a category, and a unit is what is resampled. All three are columns
    %   of whole numbers from 1. Boxes are rows [x, y, width, height].
    %
    %   A set of the ten thresholds is one whole number, in which threshold t is worth 2^(t - 1). So one
    %   pass over the detections serves them all. The steps are RANKED by group, CLOSE_PAIRS, MATCH,
    %   RANKED by curve, and MEASURE; a benchmark with a matching of its own needs only the last two.

    methods (Static)

        function values = thresholds()
            %THRESHOLDS The ten least IoUs. The ninth is what COCO's tool computes for 0.9.
            values = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.8999999999999999, 0.95];
        end

        function bits = every_threshold()
            %EVERY_THRESHOLD The set of all ten.
            bits = 2^10 - 1;
        end

        function order = ranked(group, score, tie_break)
            %RANKED The rows by group and then by falling score, as a column.
            %   Ties keep their order, or go by the rising rows of the optional matrix TIE_BREAK.
            [~, order] = sort(-score(:));
            [~, by_group] = sort(group(order));
            order = order(by_group(:), 1);
            if nargin > 2 && ~isempty(tie_break)
                is_tied = twinbench.kit.average_precision.are_tied(group(order), score(order));
                tied = order(is_tied, 1);
                [~, within] = sortrows([group(tied, 1), -score(tied, 1), tie_break(tied, :)]);
                order(is_tied) = tied(within);
            end
        end

        function marked = are_tied(group, score)
            %ARE_TIED Mark the RANKED rows that have the score of another in their group.
            marked = ~twinbench.core.groups.opens_run(group, score);
            marked(1:end - 1) = marked(1:end - 1) | marked(2:end);
        end

        function pairs = close_pairs(group, box, true_group, true_box, is_crowd, least)
            %CLOSE_PAIRS The pairs of one group with an IoU of at least LEAST, or 0.5, by rising truth.
            %   PAIRS has the columns pred and truth, which are rows, and iou. The detections' GROUP never
            %   falls. Against a crowd, the IoU is the share of the detection that lies inside. A box
            %   with a NaN is in no pair.
            pairs_at_once = 2^17;
            if nargin < 6
                least = 0.5;
            end
            starts = [twinbench.core.groups.where(twinbench.core.groups.opens_run(group)); numel(group) + 1];
            place = twinbench.core.groups.find_sorted(true_group, group(starts(1:end - 1)));
            counts = starts(place + 1) - starts(max(place, 1));
            found = twinbench.core.groups.batches(counts, pairs_at_once);
            for k = 1:numel(found)
                part = found{k};
                [owner, pred] = twinbench.core.groups.expand(starts(max(place(part), 1)), counts(part));
                truth = part(owner, 1);
                iou = iou_of(box(pred, :), true_box(truth, :), is_crowd(truth, 1));
                is_close = iou >= least;
                found{k} = [pred(is_close, 1), truth(is_close, 1), iou(is_close, 1)];
            end
            found = vertcat(zeros(0, 3), found{:});
            pairs = struct('pred', found(:, 1), 'truth', found(:, 2), 'iou', found(:, 3));
        end

        function [true_at, ignored_at, is_made] = match(pairs, group, is_counted, is_crowd, is_void)
            %MATCH Let each detection in turn take the free truth with the highest IoU, the last on a tie.
            %   It looks at the ignored truths only if no counted one is left for it. A crowd stays free.
            %
            %   PAIRS are as from CLOSE_PAIRS, for n detections that are RANKED by GROUP. IS_COUNTED is
            %   m-by-k, for each truth in up to five separate matchings, such as size ranges. IS_VOID marks
            %   the truths that are used up without making a detection true. The n-by-k results have the
            %   thresholds at which each detection is true, and those at which it took an ignored truth.
            %   IS_MADE marks the pairs that the first matching makes at 0.5.

            % The matchings' sets of thresholds lie side by side in one number.
            every = twinbench.kit.average_precision.every_threshold();
            shifts = (every + 1).^(0:size(is_counted, 2) - 1);
            wanted = [sum(is_counted .* shifts, 2), sum(~is_counted .* shifts, 2)] * every;
            pairs = twinbench.core.groups.take(pairs, numel(pairs.pred):-1:1);
            order = twinbench.kit.average_precision.ranked(pairs.pred, pairs.iou);
            opens = twinbench.core.groups.opens_run(pairs.pred(order));
            [candidates, candidate] = deal(pairs.pred(order(opens), 1), cumsum(opens));
            turn = twinbench.core.groups.place_in_run(group(candidates));
            [turn, by_turn] = sort(turn(candidate));
            [pairs, candidate] = deal(twinbench.core.groups.take(pairs, order(by_turn)), candidate(by_turn));
            reach = (2.^sum(pairs.iou >= twinbench.kit.average_precision.thresholds(), 2) - 1) * sum(shifts);

            taken = zeros(size(is_crowd));
            served = zeros(size(candidates));
            took = zeros(numel(turn), 2);
            % In each turn, one detection of every group chooses.
            for part = twinbench.core.groups.runs_of(turn)
                [own, offered] = deal(candidate(part{1}), pairs.truth(part{1}));
                is_last = [own(1:end - 1) ~= own(2:end); true];
                for kind = 1:2
                    free = without(bitand(reach(part{1}), wanted(offered, kind)), ...
                                   bitor(taken(offered), served(own)));
                    earlier = earlier_bits(free, own);
                    took(part{1}, kind) = without(free, earlier);
                    taken(offered) = taken(offered) + took(part{1}, kind) .* ~is_crowd(offered);
                    served(own(is_last)) = bitor(free(is_last), earlier(is_last));
                end
            end

            [true_at, ignored_at] = deal(zeros(numel(group), numel(shifts)));
            apart = @(bits) mod(floor(twinbench.core.groups.sum_by(candidate, bits, numel(candidates)) ./ ...
                                      shifts), every + 1);
            true_at(candidates, :) = apart(took(:, 1) .* ~is_void(pairs.truth, 1));
            ignored_at(candidates, :) = apart(took(:, 2));
            is_made = false(size(turn));
            is_made(numel(turn) + 1 - order(by_turn)) = any(mod(took, 2), 2);
        end

        function measures = measure(curves, score_ties, recall_grid, weights)
            %MEASURE Each curve's AP and recall at each threshold.
            %   CURVES has count, the number of curves. For the detections, in the order of
            %   RANKED(curve, score), it has curve, unit, score, true_at and dropped_at: the thresholds at
            %   which each is true, and those at which it is neither true nor false. For the counted
            %   truths, in any order, it has true_curve and true_unit.
            %
            %   With SCORE_TIES each detection is a point, so that the order of equal scores matters;
            %   otherwise only the last of each score is. With RECALL_GRID the levels are COCO's i * 0.01,
            %   and not i / 100. The optional WEIGHTS, as resamples by units, say how often each unit counts.
            %
            %   MEASURES has ap and the last recall, as resamples by thresholds by curves, with NaN for a
            %   curve without truths. Its precision, as resamples by thresholds by levels, is the mean over
            %   the other curves.
            values_at_once = 2^22;
            levels = twinbench.kit.average_precision.recall_levels(recall_grid);
            if nargin < 4 || isempty(weights)
                weights = ones(1, max([curves.unit; curves.true_unit; 1]));
            end
            sizes = repmat(max([numel(curves.unit), curves.count * numel(levels), 1]), size(weights, 1), 1);
            parts = cellfun(@(part) measure_part(curves, score_ties, levels, weights(part, :)'), ...
                            twinbench.core.groups.batches(sizes, values_at_once));
            measures = struct('ap', cat(1, parts.ap), 'recall', cat(1, parts.recall), ...
                              'precision', cat(1, parts.precision));
        end

        function curves = rows_of(curves, selection)
            %ROWS_OF The curves with only these detections, and with all their truths.
            for name = {'curve', 'unit', 'score', 'true_at', 'dropped_at'}
                curves.(name{1}) = curves.(name{1})(selection, 1);
            end
        end

        function scores = unit_scores(curves, count, score_ties, recall_grid)
            %UNIT_SCORES For each of COUNT units, the AP of all its boxes as one curve, over the thresholds.
            %   A unit without truths scores 1 unless it has a false detection.
            order = twinbench.kit.average_precision.ranked(curves.unit, curves.score);
            curves = twinbench.kit.average_precision.rows_of(curves, order);
            [curves.count, curves.curve, curves.true_curve] = deal(count, curves.unit, curves.true_unit);
            measures = twinbench.kit.average_precision.measure(curves, score_ties, recall_grid);
            scores = reshape(mean(measures.ap, 2), [], 1);
            is_kept = curves.dropped_at ~= twinbench.kit.average_precision.every_threshold();
            is_clean = twinbench.core.groups.sum_by(curves.unit, is_kept, count) == 0;
            scores(isnan(scores)) = is_clean(isnan(scores));
        end

        function levels = recall_levels(recall_grid)
            %RECALL_LEVELS The 101 levels, as a column. Of COCO's own, ten are one float step too high.
            percent = (0:100)';
            levels = percent / 100;
            if recall_grid
                levels = percent * 0.01;
            end
        end

        function marked = meet_raised_levels(true_count, recall)
            %MEET_RAISED_LEVELS Mark the curves whose recall, up to RECALL, can land just below such a level.
            percent = find(twinbench.kit.average_precision.recall_levels(true) ~= ...
                           twinbench.kit.average_precision.recall_levels(false))' - 1;
            marked = any(mod(true_count(:) .* percent, 100) == 0 & recall(:) >= percent / 100, 2);
        end

        function means = mean_figure(values)
            %MEAN_FIGURE For each resample, the mean of its values by thresholds and curves, or NaN.
            values = values(:, :);
            has_value = ~isnan(values);
            values(~has_value) = 0;
            means = sum(values, 2) ./ sum(has_value, 2);
        end

    end
end

function iou = iou_of(a, b, is_crowd)
    % Real IoUs lie right on thresholds, so the order of these operations is COCO's.
    sides = max(min(a(:, 1:2) + a(:, 3:4), b(:, 1:2) + b(:, 3:4)) - max(a(:, 1:2), b(:, 1:2)), 0);
    [shared, own] = deal(sides(:, 1) .* sides(:, 2), a(:, 3) .* a(:, 4));
    either = own + b(:, 3) .* b(:, 4) - shared;
    either(is_crowd) = own(is_crowd);
    iou = shared ./ either;
    % MIN and MAX pass over a NaN.
    iou(isnan(a(:, 1) + a(:, 2))) = NaN;
end

function bits = without(bits, others)
    bits = bits - bitand(bits, others);
end

function earlier = earlier_bits(bits, owner)
    % The bits that earlier rows have, within each run of OWNER.
    earlier = zeros(size(bits));
    step = 1;
    later = find(owner(2:end) == owner(1:end - 1)) + 1;
    while ~isempty(later)
        earlier(later) = bitor(earlier(later), bitor(bits(later - step), earlier(later - step)));
        step = 2 * step;
        later = later(later > step);
        later = later(owner(later) == owner(later - step));
    end
end

function measures = measure_part(curves, score_ties, levels, weights)
    % Only a true detection can raise a curve, so the others are just counted. Here WEIGHTS and all
    % sums have a column for each resample.
    count = size(weights, 2);
    edges_of = @(curve) [0; cumsum(twinbench.core.groups.sum_by(curve, 1, curves.count))];
    [~, truths] = sort(curves.true_curve);
    [~, wanted] = sums_of(weights, curves.true_unit(truths), edges_of(curves.true_curve), [], []);
    has_value = wanted > 0;
    wanted(~has_value) = NaN;

    every = twinbench.kit.average_precision.every_threshold();
    kept = twinbench.core.groups.where(curves.dropped_at ~= every);
    % A point's stop, and a curve's edge, count the detections up to them.
    is_marked = curves.true_at(kept, 1) + curves.dropped_at(kept, 1) > 0;
    [row, stop] = deal(kept(is_marked, 1), twinbench.core.groups.where(is_marked));
    if ~score_ties
        opens = twinbench.core.groups.opens_run(curves.curve(kept), curves.score(kept));
        [ends, tie] = deal(find([opens(2:end, 1); true]), cumsum(opens));
        stop = ends(tie(stop), 1);
    end
    [curve, unit] = deal(curves.curve(row, 1), curves.unit(row, 1));
    [true_at, dropped_at] = deal(uint16(curves.true_at(row, 1)), uint16(curves.dropped_at(row, 1)));
    so_far = sums_of(weights, curves.unit(kept, 1), edges_of(curves.curve(kept)), stop, curve);
    marked_so_far = cumsum(is_marked);
    [marked_stop, edges] = deal(marked_so_far(stop, 1), edges_of(curve));

    measures = struct('ap', zeros(count, 10, curves.count), 'recall', zeros(count, 10, curves.count), ...
                      'precision', zeros(count, 10, numel(levels)));
    for k = 1:10
        is_true = bitand(true_at, 2^(k - 1)) > 0;
        point = twinbench.core.groups.where(is_true);
        % Where one true detection directly follows another, only the later can be the best.
        point = point(diff([stop(point, 1); 0], 1, 1) > 1 | diff([curve(point, 1); 0], 1, 1) ~= 0, 1);
        [stops, own] = deal(marked_stop(point, 1), curve(point, 1));
        [hits, all_hits] = sums_where(is_true, weights, unit, edges, stops, own);
        dropped = sums_where(bitand(dropped_at, 2^(k - 1)) > 0, weights, unit, edges, stops, own);
        best = best_from_each_level(hits ./ max(so_far(point, :) - dropped, 1), ...
                                    hits ./ max(wanted(own, :), 1), own, curves.count, levels);
        ap = mean(best, 3);
        ap(~has_value) = NaN;
        measures.ap(:, k, :) = permute(ap, [2, 3, 1]);
        measures.recall(:, k, :) = permute(all_hits ./ wanted, [2, 3, 1]);
        measures.precision(:, k, :) = permute(sum(best, 1) ./ sum(has_value, 1), [2, 1, 3]);
    end
end

function [at_stops, by_curve] = sums_of(weights, unit, edges, stops, curve)
    % The weight of rows with these units: from its CURVE's start to each stop, and over each curve.
    sums = [zeros(1, size(weights, 2)); cumsum(weights(unit, :), 1)];
    at_edges = sums(edges + 1, :);
    at_stops = sums(stops + 1, :) - at_edges(curve, :);
    by_curve = at_edges(2:end, :) - at_edges(1:end - 1, :);
end

function [at_stops, by_curve] = sums_where(is_so, weights, unit, edges, stops, curve)
    before = [0; cumsum(is_so)];
    [at_stops, by_curve] = sums_of(weights, unit(is_so, 1), before(edges + 1), before(stops + 1), curve);
end

function best = best_from_each_level(precision, recall, curve, curve_count, levels)
    % As curves by resamples by levels, the highest precision at a level's recall or more.
    shape = [curve_count, size(precision, 2), numel(levels)];
    best = zeros(shape);
    if ~isempty(precision)
        strand = curve + curve_count * (0:shape(2) - 1);
        reached = twinbench.core.groups.count_up_to(levels, recall);
        best(:) = accumarray(strand(:) + shape(1) * shape(2) * (reached - 1), precision(:), ...
                             [numel(best), 1], @max);
        best = flip(cummax(flip(best, 3), 3), 3);
    end
end
