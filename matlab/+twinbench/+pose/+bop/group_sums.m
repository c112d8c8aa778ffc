function [counts, sums] = group_sums(items, group)
    %GROUP_SUMS The denominator, and each metric's numerator, for each GROUP of targets.

    members = sparse(group, 1:numel(group), 1);
    counts = full(members * items.instances);
    sums = full(members * items.parts);
end
