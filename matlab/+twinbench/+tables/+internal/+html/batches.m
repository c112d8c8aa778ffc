function parts = batches(weights)
    %BATCHES Cut the pairs into runs whose matrices take little memory, as a cell row of indices.

    slice_values = 2^20;
    slice = floor((twinbench.core.groups.starts_of(weights) - 1) / slice_values);
    counts = diff([find(twinbench.core.groups.opens_run(slice)); numel(weights) + 1]);
    parts = mat2cell((1:numel(weights))', counts, 1)';
end
