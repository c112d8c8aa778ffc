function score = resampler(report, keys, ~, ~)
    %RESAMPLER Every headline metric is a ratio of two sums over the units.

    units = report.table('units');
    parts = cellfun(@(key) units.(strtok(key, '@'))', keys(:), 'UniformOutput', false);
    parts = vertcat(parts{:});
    score = @(weights) parts * weights ./ max(units.instances' * weights, 1);
end
