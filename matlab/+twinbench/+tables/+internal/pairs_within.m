function [left, right] = pairs_within(left_group, right_group)
    %PAIRS_WITHIN Every pair of rows in the same group, by left row and then right row.
    %   A group is a whole number, such as a page. Neither side needs to be sorted. LEFT and RIGHT
    %   are columns.

    [sorted, order] = sort(right_group(:));
    before = twinbench.internal.count_below(sorted, left_group);
    counts = twinbench.internal.count_below(sorted, left_group + 1) - before;
    [left, place] = twinbench.internal.expand(before + 1, counts);
    right = reshape(order(place), [], 1);
end
