function counts = cause_counts(cause, group, group_count)
    %CAUSE_COUNTS A column for each of CAUSE_NAMES, with its count in each group.

    names = twinbench.pose.internal.cause_names();
    for k = 1:numel(names)
        counts.(names{k}) = twinbench.internal.sum_by(group, cause == k, group_count);
    end
end
