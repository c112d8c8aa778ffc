function found = match_tables(pairs, count, thresholds, quirks, run)
    %MATCH_TABLES The prediction that each of COUNT true tables takes at each threshold, or 0.

    [~, by_iou] = sort(-pairs.iou);
    first = twinbench.tables.ctdar.partners(pairs, (1:numel(by_iou))', count, thresholds, false);
    found = twinbench.tables.ctdar.partners(pairs, by_iou, count, thresholds, false);
    run.note('first-match', nnz(any(first ~= found, 2)));
    if ismember('first-match', quirks)
        found = first;
    end
end
