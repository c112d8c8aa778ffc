function bins = discretize(values, edges)
    %DISCRETIZE The bin of each value, or NaN. Only the last bin includes its right edge.
    assert(numel(edges) > 1 && issorted(edges) && ~any(isnan(edges)), 'The edges must not fall.');
    bins = min(lookup(edges, values), numel(edges) - 1);
    bins(~(values >= edges(1) & values <= edges(end))) = NaN;
end
