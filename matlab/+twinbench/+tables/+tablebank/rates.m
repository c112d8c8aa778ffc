function values = rates(sums)
    %RATES The columns precision, recall and F1, from rows or totals of PAGE_SUMS.

    both = sums(:, 1:2) ./ max(sums(:, 3:4), 1);
    values = [both, 2 * prod(both, 2) ./ (sum(both, 2) + (sum(both, 2) == 0))];
end
