classdef items
    %ITEMS Rank items by their scores, and line up the items tables of two reports.

    methods (Static)

        function [names, sums_a, sums_b] = side_by_side(a, b, fields)
            %SIDE_BY_SIDE The items of two items tables and, for each table, their row counts and sums.
            %   An item may be absent, or have several rows, since a quirk can drop or repeat it.

            [names, place] = twinbench.core.groups.unique_stable([a.item; b.item]);
            sums_a = sums(a, place(1:numel(a.item)), fields, numel(names));
            sums_b = sums(b, place(numel(a.item) + 1:end), fields, numel(names));
        end

        function order = largest_first(values)
            %LARGEST_FIRST The places of values from the largest down, in their own order where they tie.

            [~, order] = sort(-floor(values(:) / twinbench.kit.items.noise() + 0.5));
        end

        function level = noise()
            %NOISE Differences below this come from the order of a sum, and would differ between languages.

            level = 1e-9;
        end

    end
end

function totals = sums(items, place, fields, count)
    totals = [twinbench.core.groups.sum_by(place, 1, count), zeros(count, numel(fields))];
    for k = 1:numel(fields)
        values = double(items.(fields{k}));
        values(~isfinite(values)) = -1;
        totals(:, k + 1) = twinbench.core.groups.sum_by(place, values, count);
    end
end
