function place = find_sorted(keys, sorted)
    %FIND_SORTED The place of each key among the distinct SORTED ones, or 0, as a column.

    place = twinbench.internal.count_up_to(sorted, keys);
    if ~isempty(sorted)
        place = place .* (reshape(sorted(max(place, 1)), [], 1) == keys(:));
    end
end
