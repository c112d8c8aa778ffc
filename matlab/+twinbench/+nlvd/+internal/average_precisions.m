function [global_ap, mean_ap, phrase_ap] = average_precisions(detections, quirks)
    %AVERAGE_PRECISIONS gAP and mAP as rows, and AP as phrases by thresholds.

    positives = detections.phrase_positives;
    global_ap = ap_by_group(ones(size(detections.box_score)), detections.box_score, ...
                            detections.box_correct, sum(positives), quirks);
    [phrase, order] = sort(detections.box_phrase);
    phrase_ap = ap_by_group(phrase, detections.box_score(order), ...
                            detections.box_correct(order, :), positives, quirks);
    mean_ap = sum(phrase_ap, 1) / nnz(positives > 0 | ismember('map-denominator', quirks));
end

function ap = ap_by_group(group, scores, correct, positives, quirks)
    % AP as groups by thresholds, for boxes sorted by group and then by rank. Recall rises only at
    % correct boxes, and precision peaks only there, so no other point needs to be built.
    box_count = twinbench.internal.sum_by(group, 1, numel(positives));
    group_start = twinbench.internal.starts_of(box_count);
    point_ends = twinbench.nlvd.internal.point_ends(group, scores, quirks);
    ap = zeros(numel(positives), size(correct, 2));
    for column = find(any(correct, 1))
        hits = find(correct(:, column));
        first = group_start(group(hits));
        last = point_ends(twinbench.internal.count_below(point_ends, hits) + 1);
        found = twinbench.internal.count_below(hits, last + 1) - ...
            twinbench.internal.count_below(hits, first);
        envelope = largest_from_here_on(group(hits), found ./ (last - first + 1));
        ap(:, column) = accumarray(group(hits), envelope, size(positives)) ./ max(positives, 1);
    end
end

function largest = largest_from_here_on(group, values)
    % An offset keeps the groups apart. It goes on ranks, since on the values it would round them.
    [distinct, ~, place] = unique(values);
    offset = group * numel(distinct);
    largest = distinct(flipud(cummax(flipud(place(:) - offset))) + offset);
end
