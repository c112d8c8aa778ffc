classdef scoring
    %SCORING Score detection at every level, and localization at level 0.

    methods (Static)

        function scored = score(data, run)
            %SCORE Match each box for detection and, at level 0, find each query's first hit.
            %   The detail has truth, detections and localizations, which is [] above level 0.
            entries = twinbench.scorers.nlvd.entries.select_entries(data.truth, data.pred, run);
            detail.truth = data.truth;
            detail.localizations = [];
            if run.options.level == 0
                detail.localizations = localize(entries, data.truth, run);
            end
            matched = twinbench.scorers.nlvd.detection.find_hits(entries, data.truth, run);
            clear('entries');  % Ranking then takes no more memory than they did.
            detail.detections = twinbench.scorers.nlvd.detection.detect(matched, data.pred, run);
            top_iou = matched.overlaps.top_iou;
            if run.options.level == 0
                top_iou = detail.localizations.top_iou;
            end
            scored = struct('item', @() twinbench.scorers.nlvd.scoring.item_names(detail), ...
                            'score', top_iou, 'parts', struct(), 'detail', detail);
        end

        function check(data, run)
            %CHECK Note the missing, repeated and extra lines, which only the labels can show.
            if ~isempty(data.truth)
                twinbench.scorers.nlvd.entries.select_entries(data.truth, data.pred, run);
            end
        end

        function metrics = more_metrics(scored, run)
            %MORE_METRICS gAP and mAP and, at level 0, the accuracies and the top box's IoU.
            [detections, localizations] = deal(scored.detail.detections, scored.detail.localizations);
            [global_ap, mean_ap] = twinbench.scorers.nlvd.detection.average_precisions(detections, run);
            keys = [named('gAP@', run.options.ap_thresholds), named('mAP@', run.options.ap_thresholds)];
            values = [global_ap, mean_ap];
            if ~isempty(localizations)
                grid = twinbench.scorers.nlvd.scoring.accuracy(localizations, run.options.ranks)';
                endings = named('/top', run.options.ranks);
                endings(run.options.ranks == 1) = {''};
                names = strcat(repmat(named('acc@', run.options.acc_thresholds), size(grid, 1), 1), ...
                               repmat(endings', 1, size(grid, 2)));
                top_iou = localizations.top_iou;
                keys = [keys, names(:)', {'iou_mean', 'iou_median'}];
                values = [values, grid(:)', mean(top_iou), median(top_iou)];
            end
            metrics = [keys; num2cell(values)]';
        end

        function grid = accuracy(localizations, ranks)
            %ACCURACY The weighted share of hits, as thresholds by ranks.
            weight = localizations.weight;
            grid = zeros(size(localizations.first_hit, 2), numel(ranks));
            for k = 1:numel(ranks)
                grid(:, k) = sum(weight .* (localizations.first_hit <= ranks(k)), 1) / sum(weight);
            end
        end

        function names = item_names(detail)
            %ITEM_NAMES The name of each positive entry.
            [truth, overlaps] = deal(detail.truth, detail.detections.overlaps);
            images = truth.images(overlaps.image_index, 1);
            names = twinbench.scorers.nlvd.truth.query_names(truth, images, overlaps.text);
        end

    end
end

function names = named(prefix, numbers)
    names = strcat(prefix, strsplit(twinbench.core.options.value_text(numbers), ','));
end

function localizations = localize(entries, truth, run)
    % How early in its line each positive query is hit.
    %   LOCALIZATIONS has a row for each positive entry in image, text, weight, top_iou and
    %   first_hit: for each threshold, the rank of the first box that hits, or Inf.
    thresholds = run.options.acc_thresholds;
    on_edge = entries.pair_top == -1 & entries.pair_iou > 0;
    run.note('top-edge', numel(unique(entries.pair_box(on_edge))));
    pair_iou = entries.pair_iou;
    pair_iou(on_edge & run.has('top-edge')) = 0;
    best = twinbench.core.groups.first_largest(entries.pair_box, pair_iou);
    iou = pair_iou(best, 1);
    entry = entries.copy_entry(entries.pair_copy(best), 1);
    box_rank = entries.box_rank(entries.pair_box(best, 1), 1);

    each.image = truth.images(entries.image_index);
    each.text = entries.text;
    each.top_iou = zeros(size(entries.text));
    each.top_iou(entry(box_rank == 1)) = iou(box_rank == 1);
    each.first_hit = Inf(numel(entries.text), numel(thresholds));
    for column = 1:numel(thresholds)
        threshold = thresholds(column);
        if threshold == 0.3
            run.note('threshold-0.3', nnz(iou == 0.3));
            if run.has('threshold-0.3')
                % The published grid 0.1:0.1:0.7 reaches its third value by this sum.
                threshold = 0.1 + 0.2;
            end
        end
        hits = twinbench.core.groups.where(iou >= threshold);
        hits = hits(twinbench.core.groups.opens_run(entry(hits)));
        each.first_hit(entry(hits), column) = box_rank(hits);
    end

    % A block's negative lines earn the mean of its positive ones, so those weigh n / k.
    positive = entries.truth_count > 0;
    lines = accumarray(entries.block, 1);
    positives = accumarray(entries.block, double(positive));
    run.note('no-positive-line', nnz(lines > 0 & positives == 0));
    each.weight = lines(entries.block) ./ positives(entries.block);
    localizations = twinbench.core.groups.take(each, positive);
end
