function squares = squared_gaps(first, second)
    %SQUARED_GAPS The squared distances between two results of PLACED; Inf where undefined.

    squares = 0;
    for k = 1:numel(first)
        gap = first{k} - second{k};
        squares = squares + gap .* gap;
    end
    squares(isnan(squares)) = Inf;
end
