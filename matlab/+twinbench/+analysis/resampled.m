function [values, how, warnings] = resampled(reports, keys, resamples, seed)
    %RESAMPLED Metrics under resampling of the independent units, as keys by resamples by reports.
    %   All reports in the cell get the same draws, so their differences are paired. HOW says how
    %   they were drawn, and WARNINGS is a struct column of notes.

    fewest_units = 20;
    draws_at_once = 2^18;
    entry = twinbench.internal.catalog(reports{1}.benchmark);
    cited = [fieldnames(reports{1}.options), struct2cell(reports{1}.options)]';
    options = twinbench.internal.resolve_options(entry.options, cited(:)');
    quirks = twinbench.internal.quirks_of(entry, reports{1}.protocol);
    resampler = @(report) feval([entry.matlab, '.resampler'], report, keys, options, quirks);
    scorers = cellfun(resampler, reports, 'UniformOutput', false);

    listed = reports{1}.table('units');
    units = numel(listed.unit);
    if isfield(listed, 'kind')
        entry.unit = listed.kind{1};
    end
    state = twinbench.analysis.first_state(units, seed);
    block = max(floor(draws_at_once / units), 1);
    values = zeros(numel(keys), resamples, numel(reports));
    for first = 1:block:resamples
        drawn = first:min(first + block - 1, resamples);
        [weights, state] = twinbench.analysis.unit_weights(state, numel(drawn));
        for k = 1:numel(scorers)
            score = scorers{k};
            values(:, drawn, k) = score(weights);
        end
    end
    notes = twinbench.internal.Notes();
    notes.add('few-units', units * (units < fewest_units), 'unit', entry.unit, ...
              'fewest', fewest_units);
    warnings = notes.worded(entry, quirks);
    how = struct('unit', entry.unit, 'units', units, 'resamples', resamples, 'seed', seed, ...
                 'confidence', 0.95);
end
