classdef scoring
    %SCORING Match the detections in every size range, and measure each category's curve.

    methods (Static)

        function scored = score(data, run)
            %SCORE Score all images. An image's own score is the AP of all its boxes as one curve.
            %   The detail says what became of the boxes, at all sizes:
            %       data
            %       truths    the annotations that are scored, with their row, and is_counted if not ignored
            %       pred      the detections that take part, in the order of curves, with rank: the place in
            %                 their image and category
            %       curves    see twinbench.kit.average_precision; the units are images
            %       measures  those of the curves
            %       figures   the metrics of all categories together, with NaN for no value
            %       crowded   each (image - 1) * categories + category whose detections were set aside
            count = numel(data.is_chosen);
            truths = scored_truths(data, run);
            true_group = (truths.image - 1) * count + truths.category;
            run.note('ignore-flag', truths.is_flagged & ~truths.is_crowd);
            is_counted = ~truths.is_crowd & (run.has('ignore-flag') | ~truths.is_flagged);
            counted_in = twinbench.scorers.coco.scoring.size_ranges(truths.area, data, run) & is_counted;
            truths.is_counted = counted_in(:, 1);

            [pred, group] = within_cap(data.pred, count, run);
            [box, crowded] = without_crowded(group, pred.box, true_group, data, run);
            is_inside = twinbench.scorers.coco.scoring.size_ranges(box(:, 3) .* box(:, 4), data, run);
            pairs = twinbench.kit.average_precision.close_pairs(group, box, true_group, truths.box, ...
                                                                truths.is_crowd);
            is_zero = truths.id == 0;
            run.note('id-zero', ismember(find(is_zero & is_counted), pairs.truth));
            [true_at, dropped_at] = twinbench.kit.average_precision.match(pairs, group, counted_in, ...
                                                                          truths.is_crowd, ...
                                                                          is_zero & run.has('id-zero'));
            dropped_at(~is_inside) = twinbench.kit.average_precision.every_threshold() - true_at(~is_inside);

            order = twinbench.kit.average_precision.ranked(pred.category, pred.score);
            pred = twinbench.core.groups.take(pred, order);
            curves_of = @(k) struct('count', count, 'curve', pred.category, 'unit', pred.image, ...
                                    'score', pred.score, 'true_at', true_at(order, k), ...
                                    'dropped_at', dropped_at(order, k), ...
                                    'true_curve', truths.category(counted_in(:, k), 1), ...
                                    'true_unit', truths.image(counted_in(:, k), 1));
            curves = curves_of(1);
            measures = twinbench.scorers.coco.scoring.measured(curves, run, []);
            figures = all_sizes(curves, pred.rank, measures, run);
            names = {'', 'small', 'medium', 'large'};
            for k = 2:size(is_inside, 2)
                sized = twinbench.scorers.coco.scoring.measured(curves_of(k), run, []);
                sized = {['ap_', names{k}], sized.ap; ['ar_', names{k}], sized.recall};
                figures(end + (1:2), :) = with_means(sized);
            end
            note_curves(curves, measures, run);

            images = data.truth.images;
            listed = images.id(images.is_listed);
            scored.item = images.id;
            quirks = {run.has('score-ties'), run.has('recall-grid')};
            scored.score = @() twinbench.kit.average_precision.unit_scores(curves, numel(images.id), ...
                                                                           quirks{:});
            scored.parts.truths = twinbench.core.groups.sum_by(curves.true_unit, 1, numel(images.id));
            scored.parts.detections = twinbench.core.groups.sum_by(curves.unit, 1, numel(images.id));
            scored.unit = listed(twinbench.scorers.coco.scoring.units_of(data), 1);
            scored.detail = struct('data', data, 'truths', truths, 'pred', pred, 'curves', curves, ...
                                   'measures', measures, 'figures', {figures}, 'crowded', crowded);
        end

        function metrics = more_metrics(scored, run)
            %MORE_METRICS The published tool's 12 figures in its order, then each category's own.
            metrics = scored.detail.figures;
            [~, order] = sort(strncmp(metrics(:, 1), 'ar', 2));
            metrics = metrics(order, :);
            lacks_value = isnan([metrics{:, 2}]);
            run.note('minus-one', lacks_value);
            metrics(lacks_value & run.has('minus-one'), 2) = {-1};
            own = twinbench.scorers.coco.scoring.category_figures(scored.detail.measures);
            [key, row] = ndgrid(1:4, find(~isnan(own.ap)));
            names = scored.detail.data.truth.categories.name;
            [keys, values] = deal(fieldnames(own), struct2cell(own));
            values = [values{:}]';
            keys = arrayfun(@(k, r) [names{r}, '/', keys{k}], key(:), row(:), 'UniformOutput', false);
            metrics = [metrics; keys, num2cell(reshape(values(:, ~isnan(own.ap)), [], 1))];
        end

        function measures = measured(curves, run, weights)
            %MEASURED Measure curves under the quirks in force. WEIGHTS may be [].
            measures = twinbench.kit.average_precision.measure(curves, run.has('score-ties'), ...
                                                               run.has('recall-grid'), weights);
        end

        function figures = headline(curves, ranks, measures, run, weights)
            %HEADLINE The headline figures of each resample, given the MEASURES of all detections.
            usual_cap = 100;
            [caps, own] = deal(run.options.max_dets, measures);
            if run.has('ap-at-100') && ~any(caps == usual_cap)
                own.ap(:) = NaN;
            elseif run.has('ap-at-100') && caps(end) ~= usual_cap
                capped = twinbench.kit.average_precision.rows_of(curves, ranks <= usual_cap);
                own = twinbench.scorers.coco.scoring.measured(capped, run, weights);
            end
            figures = with_means({'ap', own.ap; 'ap50', measures.ap(:, 1, :); 'ap75', measures.ap(:, 6, :)
                                  sprintf('ar@%d', caps(end)), measures.recall});
        end

        function figures = category_figures(measures)
            %CATEGORY_FIGURES Each category's figures, with NaN for one without truths.
            column = @(values) reshape(mean(values, 2), [], 1);
            figures = struct('ap', column(measures.ap), 'ap50', column(measures.ap(:, 1, :)), ...
                             'ap75', column(measures.ap(:, 6, :)), 'ar', column(measures.recall));
        end

        function units = units_of(data)
            %UNITS_OF Each image's unit, as a row among the listed images.
            %   One that only this prediction has goes with the listed one before it, so that any two
            %   predictions have the same units.
            units = max(cumsum(data.truth.images.is_listed), 1);
        end

        function is_inside = size_ranges(sizes, data, run)
            %SIZE_RANGES Mark for each size the ranges that hold it: all, small, medium and large.
            %   NaN is in each.
            [small, medium, largest] = deal(32^2, 96^2, 1e10);
            run.note('size-ranges', sizes == small | sizes == medium | sizes < 0 | sizes > largest);
            if run.has('size-ranges')
                is_inside = ~(sizes < [0, 0, small, medium] | sizes > [largest, small, medium, largest]);
            else
                is_inside = ~(sizes < [-Inf, -Inf, small, medium] | sizes >= [Inf, small, medium, Inf]);
            end
            if strcmp(data.truth.form, 'yolo')
                is_inside = is_inside(:, 1);
            end
        end

    end
end

function truths = scored_truths(data, run)
    % The annotations to score, in the order that decides ties.
    truths = data.truth.annotations;
    is_scored = truths.image > 0 & ismember(truths.category, find(data.is_chosen));
    kept = twinbench.core.groups.where(is_scored);
    [~, order] = sort(truths.image(kept));
    kept = kept(order, 1);
    last = twinbench.scorers.coco.truth.last_with_id(truths);
    last = last(kept, 1);
    run.note('duplicate-ids', last ~= kept);
    if run.has('duplicate-ids')
        kept = last(is_scored(last), 1);
    end
    if ~run.has('score-ties')
        [~, order] = sortrows([truths.box(kept, :), truths.is_crowd(kept, 1)]);
        kept = kept(order, 1);
    end
    truths = twinbench.core.groups.take(truths, kept);
    truths.row = kept;
end

function [pred, group] = within_cap(pred, category_count, run)
    % The detections that take part, ranked by group, with their rank.
    [cap, usual_cap, tie_break] = deal(run.options.max_dets(end), 100, pred.box);
    if run.has('score-ties')
        tie_break = [];
    end
    group = (pred.image - 1) * category_count + pred.category;
    order = twinbench.kit.average_precision.ranked(group, pred.score, tie_break);
    places = twinbench.core.groups.place_in_run(group(order));
    run.note('over-the-cap', places > cap, 'cap', cap);
    run.note('ap-at-100', cap ~= usual_cap, 'cap', cap);
    order = order(places <= cap, 1);
    [pred, group] = deal(twinbench.core.groups.take(pred, order), group(order, 1));
    pred.rank = places(places <= cap, 1);
end

function [box, crowded] = without_crowded(group, box, true_group, data, run)
    % Void the boxes of each image and category that has too many to pair, and list those.
    most = twinbench.core.catalog.limit('pairs_in_category', 'coco');
    [distinct, ~, true_place] = unique(true_group);
    place = twinbench.core.groups.find_sorted(group, distinct);
    count_of = @(places) twinbench.core.groups.sum_by(places(places > 0), 1, numel(distinct));
    is_crowded = count_of(place) .* count_of(true_place) > most;
    form = ['In image %s, the detections of a category times its truths are over %d, which is the ', ...
            'limit. Lower max_dets.'];
    image_of = @(k) data.truth.images.id{ceil(distinct(k) / numel(data.is_chosen))};
    run.set_aside('limit:pairs', is_crowded, @(k) sprintf(form, image_of(k), most));
    crowded = distinct(is_crowded);
    if any(is_crowded)
        box(ismember(place, find(is_crowded)), :) = NaN;
    end
end

function figures = all_sizes(curves, ranks, measures, run)
    figures = twinbench.scorers.coco.scoring.headline(curves, ranks, measures, run, []);
    for cap = run.options.max_dets(1:2)
        found = twinbench.kit.average_precision.rows_of(curves, ranks <= cap & curves.true_at > 0);
        found = twinbench.scorers.coco.scoring.measured(found, run, []);
        figures = [figures(1:end - 1, :); with_means({sprintf('ar@%d', cap), found.recall}); figures(end, :)];
    end
end

function figures = with_means(figures)
    figures(:, 2) = cellfun(@(values) twinbench.kit.average_precision.mean_figure(values), figures(:, 2), ...
                            'UniformOutput', false);
end

function note_curves(curves, measures, run)
    true_count = twinbench.core.groups.sum_by(curves.true_curve, 1, curves.count);
    has_value = true_count(curves.curve, 1) > 0;
    run.note('no-truths', ~has_value);
    run.note('score-ties', twinbench.kit.average_precision.are_tied(curves.curve, curves.score) & has_value);
    recall = max(measures.recall, [], 2);
    run.note('recall-grid', twinbench.kit.average_precision.meet_raised_levels(true_count, recall));
end
