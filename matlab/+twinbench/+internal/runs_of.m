function runs = runs_of(keys)
    %RUNS_OF The places of each run of equal KEYS, as a cell row of columns for a FOR loop.

    runs = cell(1, 0);
    if ~isempty(keys)
        lengths = diff([find(twinbench.internal.opens_run(keys)); numel(keys) + 1]);
        runs = mat2cell((1:numel(keys))', lengths, 1)';
    end
end
