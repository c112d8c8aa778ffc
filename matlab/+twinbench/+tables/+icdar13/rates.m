function [precision, recall, f1] = rates(counts)
    %RATES Precision, recall and F1 from the columns gt, detected and correct.

    precision = twinbench.tables.icdar13.ratio(counts.correct, counts.detected);
    recall = twinbench.tables.icdar13.ratio(counts.correct, counts.gt);
    f1 = twinbench.tables.icdar13.harmonic_mean(precision, recall);
end
