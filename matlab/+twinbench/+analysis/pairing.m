classdef pairing
    %PAIRING Whether two reports compare, and by how much they differ.

    methods (Static)

        function contest = contest_of(report)
            %CONTEST_OF What reports must share to compare: their signature, less twinbench's version.
            contest = regexprep(report.signature, '\|version:[^|]*$', '');
        end

        function [differences, how, notes] = paired_differences(a, b, keys, resamples, seed)
            %PAIRED_DIFFERENCES B minus A for each key, how the units were drawn, and any warning.
            [values, how, notes] = twinbench.engine.bootstrap.resampled({a, b}, keys, resamples, seed);
            [old, new] = deal(a.metrics_at(keys), b.metrics_at(keys));
            for k = numel(keys):-1:1
                differences(k) = difference(new.values(k) - old.values(k), diff(values(:, k, :), 1, 3));
            end
        end

    end
end

function found = difference(delta, deltas)
    deltas = deltas(isfinite(deltas));
    noise = twinbench.kit.items.noise();
    smaller_tail = min(nnz(deltas < noise), nnz(deltas > -noise));
    found = struct('delta', delta, 'interval', twinbench.engine.bootstrap.interval(deltas), ...
                   'p', min(1, 2 * (smaller_tail + 1) / (numel(deltas) + 1)));
end
