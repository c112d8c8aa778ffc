function [names, sums_a, sums_b] = side_by_side(a, b, fields)
    %SIDE_BY_SIDE The items of two items tables and, for each table, their row counts and sums.
    %   An item may be absent, or have several rows, since a quirk can drop or repeat it.

    [names, place] = twinbench.internal.unique_stable([a.item; b.item]);
    sums_a = sums(a, place(1:numel(a.item)), fields, numel(names));
    sums_b = sums(b, place(numel(a.item) + 1:end), fields, numel(names));
end

function totals = sums(items, place, fields, count)
    totals = [twinbench.internal.sum_by(place, 1, count), zeros(count, numel(fields))];
    for k = 1:numel(fields)
        values = double(items.(fields{k}));
        values(~isfinite(values)) = -1;
        totals(:, k + 1) = twinbench.internal.sum_by(place, values, count);
    end
end
