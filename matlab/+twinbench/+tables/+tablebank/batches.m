function ranges = batches(costs)
    %BATCHES A cell row of [first, last]: consecutive items that cost about a million rows.
    %   Some work grows with the square of a page's content; batches keep its memory bounded.

    ranges = {};
    if ~isempty(costs)
        starts = find(twinbench.internal.opens_run(floor(cumsum(costs) / 2^20)));
        ranges = num2cell([starts, [starts(2:end, 1) - 1; numel(costs)]], 2)';
    end
end
