classdef scoring
    %SCORING Score detection at every level, and localization at level 0.

    methods (Static)

        function items = score(data, options, quirks, run)
            %SCORE Match each box for detection and, at level 0, find each query's first hit.

            entries = twinbench.scorers.nlvd.entries.select_entries(data.truth, data.results, options.level, ...
                                                             quirks, run);
            items.detections = twinbench.scorers.nlvd.detection.detect(entries, data.truth, data.results, ...
                                                              options, quirks, run);
            items.truth = data.truth;
            items.localizations = [];
            if options.level == 0
                items.localizations = localize(entries, data.truth, ...
                                                                       options.acc_thresholds, ...
                                                                       quirks, run);
            end
        end

        function [keys, values] = more_metrics(items, options, quirks)
            %MORE_METRICS gAP and mAP and, at level 0, the accuracies and the top box's IoU.

            [global_ap, mean_ap] = twinbench.scorers.nlvd.detection.average_precisions(items.detections, quirks);
            keys = [named('gAP@', options.ap_thresholds), named('mAP@', options.ap_thresholds)];
            values = [global_ap, mean_ap];
            if ~isempty(items.localizations)
                grid = twinbench.scorers.nlvd.scoring.accuracy(items.localizations, options.ranks)';
                endings = named('/top', options.ranks);
                endings(options.ranks == 1) = {''};
                names = strcat(repmat(named('acc@', options.acc_thresholds), size(grid, 1), 1), ...
                               repmat(endings', 1, size(grid, 2)));
                top_iou = items.localizations.top_iou;
                keys = [keys, names(:)', {'iou_mean', 'iou_median'}];
                values = [values, grid(:)', mean(top_iou), median(top_iou)];
            end
        end

        function [answered, total] = check(pred, gt, options, run)
            %CHECK How many images have a query line, and how many are asked anything.

            total = [];
            if isempty(gt)
                results = twinbench.scorers.nlvd.results.read_results(pred, [], options, run);
                twinbench.scorers.nlvd.mixups.note_mixups(results, [], run);
                answered = numel(unique(results.block_image(results.line_block)));
                if answered == 0
                    error('twinbench:nlvd:noMatch', 'The prediction has no query line.');
                end
                return
            end
            [data, options] = twinbench.scorers.nlvd.reading.read(pred, gt, options, run);
            every_quirk = twinbench.core.catalog.quirks_of(twinbench.core.catalog.entry('nlvd'), 'published');
            twinbench.scorers.nlvd.entries.select_entries(data.truth, data.results, options.level, ...
                                                   every_quirk, run);
            [answered, total] = twinbench.scorers.nlvd.reading.coverage(data);
        end

        function grid = accuracy(localizations, ranks)
            %ACCURACY The weighted share of hits, as thresholds by ranks.

            weight = localizations.weight;
            grid = zeros(size(localizations.first_hit, 2), numel(ranks));
            for k = 1:numel(ranks)
                grid(:, k) = sum(weight .* (localizations.first_hit <= ranks(k)), 1) / sum(weight);
            end
        end

    end
end

function names = named(prefix, numbers)
    names = strcat(prefix, strsplit(twinbench.core.options.value_text(numbers), ','));
end

function localizations = localize(entries, truth, thresholds, quirks, run)
    % How early in its line each positive query is hit.
    %   LOCALIZATIONS has a row for each positive entry in image, text, weight, top_iou and
    %   first_hit: for each threshold, the rank of the first box that hits, or Inf.

    on_edge = entries.pair_top == -1 & entries.pair_iou > 0;
    run.note('top-edge', numel(unique(entries.pair_box(on_edge))));
    pair_iou = entries.pair_iou;
    pair_iou(on_edge & ismember('top-edge', quirks)) = 0;
    best = twinbench.core.groups.first_largest(entries.pair_box, pair_iou);
    iou = pair_iou(best, 1);
    entry = entries.copy_entry(entries.pair_copy(best), 1);
    box_rank = entries.box_rank(entries.pair_box(best, 1), 1);

    found.image = truth.images(entries.image_index);
    found.text = entries.text;
    found.top_iou = zeros(size(entries.text));
    found.top_iou(entry(box_rank == 1)) = iou(box_rank == 1);
    found.first_hit = Inf(numel(entries.text), numel(thresholds));
    for column = 1:numel(thresholds)
        threshold = thresholds(column);
        if threshold == 0.3
            run.note('threshold-0.3', nnz(iou == 0.3));
            if ismember('threshold-0.3', quirks)
                % The published grid 0.1:0.1:0.7 reaches its third value by this sum.
                threshold = 0.1 + 0.2;
            end
        end
        hits = twinbench.core.groups.where(iou >= threshold);
        hits = hits(twinbench.core.groups.opens_run(entry(hits)));
        found.first_hit(entry(hits), column) = box_rank(hits);
    end

    % A block's negative lines earn the mean of its positive ones, so those weigh n / k.
    positive = entries.truth_count > 0;
    lines = accumarray(entries.block, 1);
    positives = accumarray(entries.block, double(positive));
    run.note('no-positive-line', nnz(lines > 0 & positives == 0));
    found.weight = lines(entries.block) ./ positives(entries.block);
    localizations = twinbench.core.groups.take(found, positive);
end
