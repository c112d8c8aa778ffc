function sums = sum_by(group, values, group_count)
    %SUM_BY The sum of VALUES (a column or one number for all) in each of GROUP_COUNT groups.

    sums = zeros(group_count, 1);
    if ~isempty(group)
        sums = accumarray(group(:), double(values(:)), [group_count, 1]);
    end
end
