function pairs = best_first(shares)
    %BEST_FIRST The pairs of SHARES that share anything, by falling IoU. See also COUNT_VERDICTS.
    %   PAIRS has the columns left, right, shared, true_size, found_size and iou, to nine decimals.

    pairs = struct('left', shares.left, 'right', shares.right, 'shared', shares.shared);
    pairs = twinbench.internal.take(pairs, shares.shared > 0);
    pairs.true_size = shares.true_size(pairs.left, 1);
    pairs.found_size = shares.found_size(pairs.right, 1);
    either = pairs.true_size + pairs.found_size - pairs.shared;
    pairs.iou = floor(pairs.shared ./ either * 1e9 + 0.5) / 1e9;
    [~, order] = sort(-pairs.iou);
    pairs = twinbench.internal.take(pairs, order);
end
