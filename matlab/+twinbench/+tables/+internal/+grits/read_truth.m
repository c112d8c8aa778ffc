function truth = read_truth(gt, options, run)
    %READ_TRUTH As for every benchmark of HTML tables.

    truth = twinbench.tables.internal.html.read_truth(gt, options, run);
end
