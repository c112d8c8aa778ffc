function best = first_largest(group, values)
    %FIRST_LARGEST The row of each run of GROUP that has its largest value, the first on a tie.

    run = cumsum(twinbench.internal.opens_run(group));
    largest = accumarray(run, values(:), [max([run; 0]), 1], @max);
    best = twinbench.internal.where(values(:) == largest(run, 1));
    best = best(twinbench.internal.opens_run(run(best, 1)), 1);
end
