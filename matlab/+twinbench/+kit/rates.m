classdef rates
    %RATES Ratios that are 0, not undefined, where there is nothing to divide by.

    methods (Static)

        function quotient = ratio(part, whole)
            %RATIO PART over WHOLE, element by element, with 0 where WHOLE is 0.
            quotient = double(part) ./ double(whole);
            quotient(whole == 0 & true(size(quotient))) = 0;
        end

        function values = f1(precision, recall)
            %F1 The harmonic mean of each precision and recall, which is 0 where both are.
            values = twinbench.kit.rates.ratio(2 * precision .* recall, precision + recall);
        end

        function raised = envelope(precision, group)
            %ENVELOPE Raise each precision to the largest at or after it, along each row.
            %   The optional row GROUP gives each point's curve as a number that never falls, where
            %   several lie end to end.
            if nargin < 2 || isempty(group)
                raised = fliplr(cummax(fliplr(precision), 2));
                return
            end
            % An offset keeps the curves apart. It goes on ranks, since on the values it would round them.
            [distinct, ~, place] = unique(precision);
            offset = group * numel(distinct);
            place = twinbench.kit.rates.envelope(reshape(place, size(precision)) - offset) + offset;
            raised = reshape(distinct(place), size(precision));
        end

        function curves = share_curves(scores)
            %SHARE_CURVES The table curves: for each kind of score, the share of items that reach x.
            %   SCORES is an n-by-2 cell of names and columns.
            x = (0:100)' / 100;
            reached = @(values) mean(values(:)' > x - twinbench.kit.items.noise(), 2);
            shares = cellfun(reached, scores(:, 2), 'UniformOutput', false);
            curves = struct('curve', {reshape(repmat(scores(:, 1)', numel(x), 1), [], 1)}, ...
                            'x', repmat(x, numel(shares), 1), 'y', vertcat(shares{:}));
        end

    end
end
