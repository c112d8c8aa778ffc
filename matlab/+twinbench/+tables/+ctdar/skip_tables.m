function partner = skip_tables(pairs, partner, table_page, quirks, run)
    %SKIP_TABLES PARTNER, or under table-skip the match that passes over every other table.

    % A table that is passed over leaves its prediction to a later one, so all pairs count again.
    open_to = partner(pairs.left, 1) == pairs.right | ismember('first-match', quirks);
    pairs = twinbench.core.groups.take(pairs, open_to);
    has_next = [table_page(2:end, 1) == table_page(1:end - 1, 1); false];
    skipping = zeros(size(partner));
    used = false(max([pairs.right; 0]), 1);
    next_free = 1;
    for k = 1:numel(pairs.left)
        left = pairs.left(k);
        if left >= next_free && ~used(pairs.right(k))
            skipping(left) = pairs.right(k);
            used(pairs.right(k)) = true;
            next_free = left + 1 + has_next(left);
        end
    end
    run.note('table-skip', nnz(partner > 0 & skipping == 0));
    if ismember('table-skip', quirks)
        partner = skipping;
    end
end
