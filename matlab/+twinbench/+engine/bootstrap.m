classdef bootstrap
    %BOOTSTRAP Resample the independent units of reports, with the generator that Python uses.

    methods (Static)

        function [values, how, warnings] = resampled(reports, keys, resamples, seed)
            %RESAMPLED Metrics under resampling of the independent units, as keys by resamples by reports.
            %   All reports in the cell get the same draws, so their differences are paired. HOW says how
            %   they were drawn, and WARNINGS is a struct column of notes.

            fewest_units = 20;
            entry = twinbench.core.catalog.entry(reports{1}.benchmark);
            cited = [fieldnames(reports{1}.options), struct2cell(reports{1}.options)]';
            options = twinbench.core.options.resolve_options(entry.options, cited(:)');
            quirks = twinbench.core.catalog.quirks_of(entry, reports{1}.protocol);
            listed = reports{1}.table('units');
            units = numel(listed.unit);
            if isfield(listed, 'kind')
                entry.unit = listed.kind{1};
            end
            is_subsampled = false(size(keys));
            if isfield(entry.explain, 'subsampled')
                is_subsampled = startsWith(keys, entry.explain.subsampled);
            end
            values = zeros(numel(keys), resamples, numel(reports));
            for subsampled = reshape(unique(is_subsampled), 1, [])
                names = keys(is_subsampled == subsampled);
                resampler = @(report) feval([entry.matlab, '.resampler'], report, names, options, quirks);
                found = drawn_scores(cellfun(resampler, reports, 'UniformOutput', false), ...
                                     twinbench.engine.bootstrap.first_state(units, seed), resamples, subsampled);
                if subsampled
                    scores = cellfun(@(report) twinbench.engine.evaluation.metrics_at(report, names), reports);
                    found = permute(vertcat(scores.values), [2 3 1]) + full_size_spread(found, units);
                    found(found < 0) = 0;
                    found(found > 1) = 1;
                end
                values(is_subsampled == subsampled, :, :) = found;
            end
            notes = twinbench.core.Notes();
            counted = units;
            if isfield(listed, 'counted')
                % A unit that the protocol leaves out is drawn too, but adds no evidence.
                counted = nnz(listed.counted);
            end
            notes.add('few-units', counted * (counted < fewest_units), 'unit', entry.unit, ...
                      'fewest', fewest_units);
            warnings = notes.worded(entry, quirks);
            how = struct('unit', entry.unit, 'units', units, 'resamples', resamples, 'seed', seed, ...
                         'confidence', 0.95);
        end

        function ends = interval(values, confidence)
            %INTERVAL The percentile interval [low, high] of the values that are defined; NaN if none is.

            sorted = sort(reshape(values(isfinite(values)), 1, []));
            ends = [NaN, NaN];
            if ~isempty(sorted)
                place = 1 + (numel(sorted) - 1) * [1 - confidence, 1 + confidence] / 2;
                below = sorted(floor(place));
                ends = below + (place - floor(place)) .* (sorted(ceil(place)) - below);
            end
        end

        function [weights, state] = unit_weights(state, resamples)
            %UNIT_WEIGHTS How often each unit is drawn in each of the next RESAMPLES, as units by resamples.
            %   STATE comes from FIRST_STATE or from the call before. Every product is exact in doubles.

            modulus = 2^31 - 1;
            units = numel(state);
            weights = zeros(units, resamples);
            for k = 1:resamples
                state = mod(state * 48271, modulus);
                weights(:, k) = accumarray(floor(state * units / modulus) + 1, 1, [units, 1]);
            end
        end

        function state = first_state(units, seed)
            %FIRST_STATE The state of the resampling generator, which Python also uses: a number a unit.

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

    end
end

function values = drawn_scores(scorers, state, resamples, once_each)
    draws_at_once = 2^18;
    block = max(floor(draws_at_once / numel(state)), 1);
    blocks = cell(1, ceil(resamples / block));
    for k = 1:numel(blocks)
        [weights, state] = twinbench.engine.bootstrap.unit_weights(state, ...
                                                                   min(block, resamples - (k - 1) * block));
        if once_each
            weights = sign(weights);
        end
        scores = cellfun(@(score) score(weights), scorers, 'UniformOutput', false);
        blocks{k} = cat(3, scores{:});
    end
    values = [blocks{:}];
end

function deviations = full_size_spread(values, units)
    % A metric that depends on the size of the set, as a mean over the phrases present does, is
    % shifted in every resample and does not count repeats. So it is scored on the drawn units once
    % each, which is a delete-d jackknife, and only the spread is used.
    defined = isfinite(values);
    known = values;
    known(~defined) = 0;
    left_out = (1 - 1 / units)^units;
    deviations = (values - sum(known, 2) ./ max(sum(defined, 2), 1)) * ...
        sqrt((1 - left_out) / max(left_out, eps) * (units > 1));
end
