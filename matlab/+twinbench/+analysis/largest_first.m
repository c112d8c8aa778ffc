function order = largest_first(values)
    %LARGEST_FIRST The places of values from the largest down, in their own order where they tie.

    [~, order] = sort(-floor(values(:) / twinbench.analysis.noise() + 0.5));
end
