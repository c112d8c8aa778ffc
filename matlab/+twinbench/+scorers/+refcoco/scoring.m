classdef scoring
    %SCORING Compare each expression's ranked boxes with its one true box.

    methods (Static)

        function scored = score(data, run)
            %SCORE Give each expression its first box's IoU, and its hits at each rank and threshold.
            %   The detail has data, its truth, and first: each expression's first box in pixels, or NaN.
            [truth, is_single] = deal(data.truth, run.has('single-precision'));
            [corners, is_small] = corners_of(data.boxes, run);
            [parts, first] = compare(data.boxes, corners, is_small, truth, is_single, run);
            other = compare(data.boxes, corners, is_small, truth, ~is_single, run);
            hits_in = @(sums) cell2mat(struct2cell(rmfield(sums, 'iou'))');
            run.note('single-precision', any(hits_in(parts) ~= hits_in(other), 2), truth.id);
            scored = struct('item', {truth.id}, 'score', parts.iou, 'parts', parts, ...
                            'unit', @() units_of(truth), ...
                            'detail', struct('data', data, 'truth', truth, 'first', first));
        end

        function metrics = reduce(sums, run)
            %REDUCE Divide by the number of expressions, answered or not.
            listed = accuracies(run);
            shares = cellfun(@(part) sums.(part) ./ sums.count, listed(:, 2), 'UniformOutput', false);
            metrics = [listed(:, 1), shares
                       {'macc', sums.macc_hits ./ (numel(macc_thresholds()) * sums.count)}
                       {'mean_iou', sums.iou ./ sums.count}
                       {'n_gt', sums.count}];
        end

        function check(data, run)
            %CHECK Note the answers without a box, and the inverted boxes.
            corners_of(data.boxes, run);
        end

        function metrics = more_metrics(scored, run)
            %MORE_METRICS Each split's own metrics, if there are several.
            [names, by_split] = twinbench.scorers.refcoco.scoring.split_metrics(scored, run);
            metrics = cell(0, 2);
            if ~isscalar(names)
                [key, place] = ndgrid(1:size(by_split, 1), 1:numel(names));
                values = [by_split{:, 2}]';
                metrics = [strcat(names(place(:)), {'/'}, by_split(key(:), 1)), num2cell(values(:))];
            end
        end

        function [names, metrics] = split_metrics(scored, run)
            %SPLIT_METRICS The splits, by their first expressions, and metrics with a row for each.
            [names, place] = twinbench.core.groups.unique_stable(scored.detail.truth.split);
            sum_of = @(part) twinbench.core.groups.sum_by(place, part, numel(names));
            sums = structfun(sum_of, scored.parts, 'UniformOutput', false);
            sums.count = sum_of(1);
            metrics = twinbench.scorers.refcoco.scoring.reduce(sums, run);
        end

        function [item, pixels, overlaps] = ranked_boxes(boxes, truth, run)
            %RANKED_BOXES Each box's expression, corners in pixels and overlap, by expression and rank.
            is_single = run.has('single-precision');
            [corners, is_small] = corners_of(boxes, run);
            pixels = pixels_of(boxes, corners, is_small, is_single, run);
            ranked = twinbench.scorers.refcoco.ranking.best_first(boxes, pixels);
            [item, pixels] = deal(boxes.item(ranked, 1), pixels(ranked, :));
            [~, overlaps] = overlaps_of(pixels, rounded(truth.box(item, :), is_single), run.options.overlap);
            pixels = double(pixels);
        end

    end
end

function thresholds = macc_thresholds()
    thresholds = (50:5:95) / 100;
end

function units = units_of(truth)
    units = truth.image;
    lacks = cellfun('isempty', units);
    units(lacks) = strcat({'expression '}, truth.id(lacks));
end

function listed = accuracies(run)
    % A row for each: its key, the part that counts its hits, its rank and its threshold.
    ranks = [1, reshape(run.options.top_k, 1, [])];
    prefixes = [{''}, arrayfun(@(most) sprintf('top%d_', most), ranks(2:end), 'UniformOutput', false)];
    listed = cell(0, 4);
    for k = 1:numel(ranks)
        for place = 1:numel(run.options.thresholds)
            least = run.options.thresholds(place);
            listed(end + 1, :) = {[prefixes{k}, 'acc@', twinbench.core.options.value_text(least)], ...
                                  [prefixes{k}, sprintf('hit%d', place)], ranks(k), least}; %#ok<AGROW>
        end
    end
end

function values = rounded(values, is_single)
    if is_single
        values = single(values);
    end
end

function [corners, is_small] = corners_of(boxes, run)
    % The corners under the answer rule, and marks on those to be read as 0 to 1.
    rule = run.options.answer_rule;
    if isempty(rule)
        differs = boxes.by_brackets ~= boxes.by_any & ~(isnan(boxes.by_brackets) & isnan(boxes.by_any));
        run.note('first-bracket-only', any(differs, 2));
        rule = 'any';
        if run.has('first-bracket-only')
            rule = 'brackets';
        end
    end
    corners = twinbench.scorers.refcoco.ranking.as_corners(boxes, rule, run.options.box_format);
    run.note('no-box', isnan(corners(:, 1)), 'rule', rule);
    run.note('inverted-boxes', any(corners(:, 3:4) < corners(:, 1:2), 2));
    terms = rounded(corners, run.has('single-precision'));
    is_small = terms(:, 1) + terms(:, 2) + terms(:, 3) + terms(:, 4) < 4 & ...
        strcmp(run.options.box_scale, 'thousand');
    run.note('small-box-rescaled', is_small);
    is_small = is_small & run.has('small-box-rescaled');
end

function pixels = pixels_of(boxes, corners, is_small, is_single, run)
    corners = rounded(corners, is_single);
    pixels = twinbench.kit.box_options.in_pixels(corners, run.options.box_scale, boxes.size, boxes.frame);
    pixels(is_small, :) = twinbench.kit.box_options.in_pixels(corners(is_small, :), 'unit', ...
                                                              boxes.size(is_small, :), []);
end

function [parts, first] = compare(boxes, corners, is_small, truth, is_single, run)
    % The parts, and each expression's first box.
    [pixels, count] = deal(pixels_of(boxes, corners, is_small, is_single, run), numel(truth.id));
    ranked = twinbench.scorers.refcoco.ranking.best_first(boxes, pixels);
    place = twinbench.core.groups.place_in_run(boxes.item(ranked));
    is_needed = place <= max([1; run.options.top_k(:)]);
    [ranked, place] = deal(ranked(is_needed, 1), place(is_needed, 1));
    [item, is_first] = deal(boxes.item(ranked, 1), place == 1);
    [ious, overlaps] = overlaps_of(pixels(ranked, :), rounded(truth.box(item, :), is_single), ...
                                   run.options.overlap);

    parts = struct('iou', zeros(count, 1), 'macc_hits', zeros(count, 1));
    parts.iou(item(is_first)) = ious(is_first);
    parts.macc_hits(item(is_first)) = sum(overlaps(is_first, 1) >= macc_thresholds(), 2);
    for accuracy = accuracies(run)'
        [~, part, most, least] = accuracy{:};
        parts.(part) = zeros(count, 1);
        parts.(part)(item(place <= most & overlaps >= least)) = 1;
    end
    first = NaN(count, 4);
    first(item(is_first), :) = double(pixels(ranked(is_first), :));
end

function [ious, chosen] = overlaps_of(pred, true_boxes, kind)
    % The IoU and the overlap of the chosen KIND, worked out in the boxes' precision.
    shared = twinbench.kit.boxes.overlap(pred, true_boxes, false);
    either = twinbench.kit.boxes.area(pred, false) + twinbench.kit.boxes.area(true_boxes, false) - shared;
    [ious, chosen] = deal(shared ./ either);
    if strcmp(kind, 'giou')
        around = [min(pred(:, 1:2), true_boxes(:, 1:2)), max(pred(:, 3:4), true_boxes(:, 3:4))];
        whole = twinbench.kit.boxes.area(around, false);
        chosen = ious - (whole - either) ./ whole;
    end
    [ious, chosen] = deal(double(ious), double(chosen));
    ious(~(shared > 0) | isnan(ious)) = 0;
    chosen(~(shared > 0) | isnan(chosen)) = 0;
end
