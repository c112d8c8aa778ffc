classdef bootstrap
    %BOOTSTRAP Resample the independent units of reports, with the generator that Python also uses.

    methods (Static)

        function [values, how, warnings] = resampled(reports, keys, resamples, seed)
            %RESAMPLED Metrics under resampling of the units, as resamples by keys by reports.
            %   All reports in the cell get the same draws, so their differences are paired. HOW says
            %   how they were drawn, and WARNINGS is a struct column of notes.
            fewest_units = 20;
            run = run_of(reports{1});
            entry = run.entry;
            listed = reports{1}.table('units');
            units = numel(listed.unit);
            kind = entry.unit;
            if isfield(listed, 'kind')
                kind = listed.kind{1};
            end
            is_subsampled = false(size(keys));
            if isfield(entry.explain, 'subsampled')
                is_subsampled = startsWith(keys, entry.explain.subsampled);
            end
            values = zeros(resamples, numel(keys), numel(reports));
            for subsampled = reshape(unique(is_subsampled), 1, [])
                names = keys(is_subsampled == subsampled);
                scorers = cellfun(@(report) twinbench.engine.bootstrap.resampler_of(report, names), ...
                                  reports, 'UniformOutput', false);
                state = twinbench.engine.bootstrap.first_state(units, seed);
                found = drawn_scores(scorers, state, resamples, subsampled);
                if subsampled
                    scores = cellfun(@(report) report.metrics_at(names), reports);
                    found = cat(3, scores.values) + full_size_spread(found, units);
                    found(found < 0) = 0;
                    found(found > 1) = 1;
                end
                values(:, is_subsampled == subsampled, :) = found;
            end
            counted = units;
            if isfield(listed, 'counted')
                % A unit that the protocol leaves out is drawn too, but adds no evidence.
                counted = nnz(listed.counted);
            end
            run.note('few-units', counted * (counted < fewest_units), 'unit', kind, 'fewest', fewest_units);
            warnings = run.notes.worded(entry, {});
            how = struct('unit', kind, 'units', units, 'resamples', resamples, 'seed', seed, ...
                         'confidence', confidence());
        end

        function score = resampler_of(report, keys)
            %RESAMPLER_OF The benchmark's own resampler, or one that gives reduce the units' weighted sums.
            run = run_of(report);
            steps = twinbench.engine.steps.steps_of(run.entry);
            if ~isempty(steps.resampler)
                score = steps.resampler(@(name) report.table(name), keys, run);
                if ~isempty(score)
                    return
                end
            end
            units = report.table('units');
            names = fieldnames(units);
            parts = rmfield(units, names(structfun(@iscell, units)));
            if ~isfield(parts, 'count')
                % Each unit is then one item.
                parts.count = ones(size(units.unit));
            end
            score = @(weights) from_sums(steps.reduce, parts, weights, keys, run);
        end

        function ends = interval(values)
            %INTERVAL The percentile interval [low, high] of the values that are defined; NaN if none is.
            sorted = sort(reshape(values(isfinite(values)), 1, []));
            ends = [NaN, NaN];
            if ~isempty(sorted)
                place = 1 + (numel(sorted) - 1) * [1 - confidence(), 1 + confidence()] / 2;
                below = sorted(floor(place));
                ends = below + (place - floor(place)) .* (sorted(ceil(place)) - below);
            end
        end

        function state = first_state(units, seed)
            %FIRST_STATE The state of the generator, which is a number for each unit.
            modulus = uint64(2^31 - 1);
            stride = uint64(742938285);
            start = 1 + mod(uint64(seed) * uint64(1103515245) + uint64(12345), modulus - 1);
            state = mod(start * stride, modulus);
            while numel(state) < units
                state = [state; mod(state * stride, modulus)]; %#ok<AGROW>
                stride = mod(stride * stride, modulus);
            end
            state = double(state(1:units));
        end

        function [weights, state] = unit_weights(state, resamples)
            %UNIT_WEIGHTS How often each unit is drawn in the next RESAMPLES, as resamples by units.
            %   STATE comes from FIRST_STATE or from the call before. Every product is exact in doubles.
            modulus = 2^31 - 1;
            units = numel(state);
            weights = zeros(units, resamples);
            for k = 1:resamples
                state = mod(state * 48271, modulus);
                weights(:, k) = accumarray(floor(state * units / modulus) + 1, 1, [units, 1]);
            end
            weights = weights';
        end

    end
end

function level = confidence()
    level = 0.95;
end

function run = run_of(report)
    cited = [fieldnames(report.options), struct2cell(report.options)]';
    entry = twinbench.core.catalog.entry(report.benchmark);
    options = twinbench.core.options.resolve_options(entry.options, cited(:)');
    % A report does not hold the benchmark's uncited options, and their defaults might be wrong.
    common = twinbench.core.catalog.common();
    uncited = {entry.options(strcmp({entry.options.signature}, 'never')).name};
    run = twinbench.core.Run(entry, rmfield(options, setdiff(uncited, {common.options.name})));
    run = run.under(twinbench.core.catalog.quirks_of(entry, report.protocol));
end

function values = from_sums(reduce, parts, weights, keys, run)
    metrics = reduce(structfun(@(part) weights * double(part), parts, 'UniformOutput', false), run);
    [is_known, place] = ismember(keys, metrics(:, 1));
    if ~all(is_known)
        error('twinbench:contract:headline', 'The headline metric %s must come from reduce.', ...
              keys{find(~is_known, 1)});
    end
    values = cell2mat(cellfun(@double, metrics(place, 2)', 'UniformOutput', false));
end

function values = drawn_scores(scorers, state, resamples, once_each)
    draws_at_once = 2^18;
    block = max(floor(draws_at_once / numel(state)), 1);
    blocks = cell(1, ceil(resamples / block));
    advance = twinbench.core.progress.start('Resampling', resamples);
    for k = 1:numel(blocks)
        count = min(block, resamples - (k - 1) * block);
        [weights, state] = twinbench.engine.bootstrap.unit_weights(state, count);
        if once_each
            weights = sign(weights);
        end
        scores = cellfun(@(score) score(weights), scorers, 'UniformOutput', false);
        blocks{k} = cat(3, scores{:});
        advance(count);
    end
    values = vertcat(blocks{:});
end

function deviations = full_size_spread(values, units)
    % A metric that depends on the size of the set, as a mean over the phrases present does, is
    % shifted in every resample and does not count repeats. So it is scored on the drawn units once
    % each, which is a delete-d jackknife, and only the spread is used.
    defined = isfinite(values);
    known = values;
    known(~defined) = 0;
    left_out = (1 - 1 / units)^units;
    deviations = (values - sum(known, 1) ./ max(sum(defined, 1), 1)) * ...
        sqrt((1 - left_out) / max(left_out, eps) * (units > 1));
end
