function low = first_unsound(count, is_sound)
    %FIRST_UNSOUND The first bad one of COUNT items, found by halving.
    %   IS_SOUND(FIRST, LAST) checks a run of items at once. That lets the fast parser itself say
    %   where a fault is, with no second parser to disagree with it.

    low = 1;
    high = count;
    while high > low
        middle = floor((low + high) / 2);
        if is_sound(low, middle)
            low = middle + 1;
        else
            high = middle;
        end
    end
end
