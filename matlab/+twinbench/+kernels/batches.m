function parts = batches(sizes, most)
    %BATCHES Cut items into runs whose SIZES, less the last item's, add up to under MOST.

    parts = twinbench.internal.runs_of(floor((cumsum(sizes(:)) - sizes(:)) / most));
end
