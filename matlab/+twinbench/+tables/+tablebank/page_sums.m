function sums = page_sums(item, quirks)
    %PAGE_SUMS What each page adds to the sums of precision and recall, and to their two counts.

    pairs = item.pairs;
    % A table that several detections share is counted once for each, so recall stays within 1.
    parts = [pairs.of_detected, pairs.of_true, ...
             isfinite([pairs.detected(:, 1), pairs.true_box(:, 1)])];
    if ismember('misses-are-free', quirks)
        parts(:, 4) = parts(:, 3);
    end
    if ismember('swapped-precision-recall', quirks)
        parts = parts(:, [2, 1, 4, 3]);
    end
    sums = zeros(numel(item.image_id), 4);
    for k = 1:4
        sums(:, k) = twinbench.core.groups.sum_by(pairs.page, parts(:, k), numel(item.image_id));
    end
end
