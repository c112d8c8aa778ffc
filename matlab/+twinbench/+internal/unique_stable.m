function [distinct, place] = unique_stable(values)
    %UNIQUE_STABLE The distinct VALUES in order of first occurrence, and the place of each value.
    %   Both are columns. Octave 7 gives no places for unique(values, 'stable').

    values = values(:);
    [~, first, place] = unique(values, 'first');
    [first, order] = sort(first(:));
    distinct = values(first);
    rank_of = zeros(numel(order), 1);
    rank_of(order) = 1:numel(order);
    place = rank_of(place(:));
end
