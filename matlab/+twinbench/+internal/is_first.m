function first = is_first(keys)
    %IS_FIRST Mark the first occurrence of each key, as a logical column.

    [~, places] = unique(keys(:), 'first');
    first = false(numel(keys), 1);
    first(places) = true;
end
