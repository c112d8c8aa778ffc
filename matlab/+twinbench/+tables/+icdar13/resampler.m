function score = resampler(report, keys, ~, ~)
    %RESAMPLER The weighted means of the documents' precision and recall, and their harmonic mean.

    units = report.table('units');
    [~, wanted] = ismember(keys, {'precision', 'recall', 'f1'});
    rates = [units.precision, units.recall]';
    score = @(weights) with_f1(rates * weights ./ sum(weights, 1), wanted);
end

function values = with_f1(means, wanted)
    values = [means; twinbench.tables.icdar13.harmonic_mean(means(1, :), means(2, :))];
    values = values(wanted, :);
end
