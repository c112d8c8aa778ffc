function tables = score_tables(items, options, quirks)
    %SCORE_TABLES The builders of the curves, the phrases' APs and the queries' top overlaps.

    tables.precision_recall = @() curve_table(items.detections, options.ap_thresholds, quirks);
    tables.phrases = @() phrase_table(items.detections, options.ap_thresholds, quirks);
    found = items.localizations;
    if ~isempty(found)
        tables.queries = @() struct('image_id', found.image, 'text_id', found.text, ...
                                    'top_iou', found.top_iou);
    end
end

function content = curve_table(detections, thresholds, quirks)
    [~, box] = twinbench.core.groups.expand(detections.entry_score_start, detections.entry_box_count);
    scores = sort(detections.results.scores(box, 1), 1, 'descend');
    points = twinbench.core.groups.where(flipud(twinbench.core.groups.opens_run(flipud(scores))) | ...
                                         ismember('tied-scores', quirks));
    [precision, recall] = deal(zeros(numel(scores), numel(thresholds)));
    for k = 1:numel(thresholds)
        [precision(:, k), recall(:, k)] = twinbench.nlvd.internal.curve(detections, k);
    end
    content.threshold = reshape(repmat(thresholds, numel(points), 1), [], 1);
    content.score = repmat(scores(points, 1), numel(thresholds), 1);
    content.precision = reshape(precision(points, :), [], 1);
    content.recall = reshape(recall(points, :), [], 1);
end

function content = phrase_table(detections, thresholds, quirks)
    [texts, order] = sort(detections.phrase_text);
    [~, ~, phrase_ap] = twinbench.nlvd.internal.average_precisions(detections, quirks);
    content.threshold = reshape(repmat(thresholds, numel(order), 1), [], 1);
    content.text_id = repmat(texts, numel(thresholds), 1);
    content.positives = repmat(detections.phrase_positives(order), numel(thresholds), 1);
    content.ap = reshape(phrase_ap(order, :), [], 1);
end
