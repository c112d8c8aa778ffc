function score = resampler(report, keys, ~, ~)
    %RESAMPLER The weighted means over the tables.

    units = report.table('units');
    values = cellfun(@(key) units.(key)(:), keys, 'UniformOutput', false);
    values = [values{:}]';
    score = @(weights) values * weights ./ sum(weights, 1);
end
