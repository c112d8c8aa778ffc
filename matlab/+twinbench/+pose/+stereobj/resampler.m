function score = resampler(report, keys, ~, ~)
    %RESAMPLER The mean over the classes that a resample of the sequences has frames of.

    sums = report.table('class_sums');
    grid = @(name) accumarray([sums.class_number, sums.unit_number], sums.(name));
    parts = cellfun(grid, regexprep(keys, '^mean/(\w+)@0\.1', '$1_'), 'UniformOutput', false);
    score = @(weights) class_means(grid('frames') * weights, parts, weights);
end

function values = class_means(frames, parts, weights)
    values = cellfun(@(part) sum(part * weights ./ max(frames, 1), 1), parts(:), ...
                     'UniformOutput', false);
    values = 100 * vertcat(values{:}) ./ sum(frames > 0, 1);
end
