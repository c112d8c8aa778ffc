function counts = count_below(sorted, limits)
    %COUNT_BELOW How many of the SORTED values are less than each limit, as a column.

    % A stable sort puts each limit before the values that equal it.
    [~, order] = sort([limits(:); sorted(:)]);
    is_limit = order <= numel(limits);
    values_so_far = cumsum(~is_limit);
    counts = zeros(numel(limits), 1);
    counts(order(is_limit)) = values_so_far(is_limit);
end
