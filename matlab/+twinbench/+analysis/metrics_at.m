function metrics = metrics_at(report, keys)
    %METRICS_AT Some of a report's metrics, as a struct of the rows keys and values (NaN if none).

    [~, place] = ismember(keys, report.ordered_keys);
    metrics = struct('keys', {keys}, 'values', report.ordered_values(place));
end
