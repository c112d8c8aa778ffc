function parts = batches(costs)
    %BATCHES A cell row of the places of consecutive items that cost about a million rows.
    %   Some work grows with the square of a page's content; batches keep its memory bounded.

    parts = twinbench.core.groups.batches(costs, 2^20);
end
