function mapped = map_cells(pairs, truth, found, thresholds, quirks, run)
    %MAP_CELLS The predicted cell that each true cell maps to at each threshold, or 0.

    [~, by_iou] = sortrows([-pairs.iou, truth.spans(pairs.left, :), found.spans(pairs.right, :)]);
    orders = {by_iou(:), (1:numel(by_iou))'};
    mapping = @(first, shared) twinbench.tables.ctdar.partners(pairs, orders{1 + first}, ...
                                                               size(truth.spans, 1), ...
                                                               thresholds, shared);
    first = ismember('first-match', quirks);
    shared = ismember('many-to-one-cells', quirks);
    mapped = mapping(first, shared);
    run.note('first-match', nnz(any(mapped ~= mapping(~first, shared), 2)));
    run.note('many-to-one-cells', nnz(any(mapped ~= mapping(first, ~shared), 2)));
end
