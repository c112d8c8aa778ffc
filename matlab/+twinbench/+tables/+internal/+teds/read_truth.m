function truth = read_truth(gt, options, run)
    %READ_TRUTH As for every benchmark of HTML tables.

    truth = twinbench.kit.html_tables.read_truth(gt, options, run);
end
