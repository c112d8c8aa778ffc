function f1 = harmonic_mean(precision, recall)
    %HARMONIC_MEAN F1, which is 0 where both rates are.

    f1 = twinbench.tables.icdar13.ratio(2 * precision .* recall, precision + recall);
end
