function [global_ap, mean_ap, phrase_ap] = average_precisions(detections, quirks)
    %AVERAGE_PRECISIONS gAP and mAP as rows, and AP as phrases by thresholds.

    positives = detections.phrase_positives;
    box_count = detections.phrase_box_count;
    phrase = detections.entry_phrase(detections.hit_entry, 1);
    global_ap = ap_by_group(ones(size(phrase)), detections.overall, detections.hit_correct, ...
                            sum(box_count), sum(positives), quirks);
    phrase_ap = ap_by_group(phrase, detections.in_phrase, detections.hit_correct, box_count, ...
                            positives, quirks);
    mean_ap = sum(phrase_ap, 1) / nnz(positives > 0 | ismember('map-denominator', quirks));
end

function ap = ap_by_group(group, places, correct, box_count, positives, quirks)
    % AP as groups by thresholds, from each hit's place in its group. Recall rises only at correct
    % boxes, and precision peaks only there, so no other point needs to be built.
    hit_rank = places.larger + places.equal_before + 1;
    taken = twinbench.nlvd.internal.boxes_taken(places, quirks);
    before = cumsum(box_count) - box_count;
    before = before(group, 1);
    position = before + hit_rank;
    [~, order] = sort(position);
    ap = zeros(numel(positives), size(correct, 2));
    for column = find(any(correct, 1))
        hits = order(correct(order, column));
        found = twinbench.core.groups.count_up_to(position(hits), before(hits) + taken(hits)) - ...
            twinbench.core.groups.count_up_to(position(hits), before(hits));
        envelope = largest_from_here_on(group(hits), found ./ taken(hits));
        ap(:, column) = accumarray(group(hits), envelope, size(positives)) ./ max(positives, 1);
    end
end

function largest = largest_from_here_on(group, values)
    % An offset keeps the groups apart. It goes on ranks, since on the values it would round them.
    [distinct, ~, place] = unique(values);
    offset = group * numel(distinct);
    largest = distinct(flipud(cummax(flipud(place(:) - offset))) + offset);
end
