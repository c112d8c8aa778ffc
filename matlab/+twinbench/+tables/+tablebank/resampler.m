function score = resampler(report, keys, ~, ~)
    %RESAMPLER Precision, recall and F1 from the pages' weighted sums.

    units = report.table('units');
    sums = [units.precision_sum, units.recall_sum, units.precision_count, units.recall_count];
    [~, wanted] = ismember(keys, {'precision', 'recall', 'f1'});
    score = @(weights) chosen_rates(weights' * sums, wanted);
end

function values = chosen_rates(sums, wanted)
    values = twinbench.tables.tablebank.rates(sums);
    values = values(:, wanted)';
end
