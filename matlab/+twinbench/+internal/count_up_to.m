function counts = count_up_to(sorted, limits)
    %COUNT_UP_TO How many of the distinct SORTED values are at most each finite limit, as a column.
    %   This is a binary search, so unlike COUNT_BELOW it suits a great many limits.

    if isempty(sorted) || isempty(limits)
        counts = zeros(numel(limits), 1);
    elseif twinbench.internal.is_octave()
        % Octave has no DISCRETIZE, and MATLAB no LOOKUP.
        counts = feval('lookup', sorted(:), limits(:));
    else
        counts = feval('discretize', limits(:), [-Inf; sorted(:); Inf]) - 1;
    end
end
