function [group, index] = expand(starts, counts)
    %EXPAND The group and the index of every member of the ranges START + (0:COUNT - 1).
    %   Both are columns, also when they are empty or there is one group.

    counts = counts(:);
    offsets = cumsum(counts) - counts;
    filled = find(counts > 0);
    steps = zeros(sum(counts), 1);
    steps(offsets(filled) + 1) = diff([0; filled(:)], 1, 1);
    group = cumsum(steps);
    if nargout > 1
        shifts = starts(:) - offsets - 1;
        index = (1:numel(group))' + reshape(shifts(group), [], 1);
    end
end
