function ends = interval(values, confidence)
    %INTERVAL The percentile interval [low, high] of the values that are defined; NaN if none is.

    sorted = sort(reshape(values(isfinite(values)), 1, []));
    ends = [NaN, NaN];
    if ~isempty(sorted)
        place = 1 + (numel(sorted) - 1) * [1 - confidence, 1 + confidence] / 2;
        below = sorted(floor(place));
        ends = below + (place - floor(place)) .* (sorted(ceil(place)) - below);
    end
end
