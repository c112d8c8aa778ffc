function localizations = localize(entries, truth, thresholds, quirks, run)
    %LOCALIZE How early in its line each positive query is hit.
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
