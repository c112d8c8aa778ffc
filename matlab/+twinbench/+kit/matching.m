classdef matching
    %MATCHING Pair true items with predicted ones, over all pages at once.

    methods (Static)

        function [left, right] = pairs_within(left_group, right_group)
            %PAIRS_WITHIN Every pair of rows in the same group, by left row and then right row.
            %   A group is a whole number, such as a page. Neither side needs to be sorted. LEFT and RIGHT
            %   are columns.

            [sorted, order] = sort(right_group(:));
            before = twinbench.core.groups.count_below(sorted, left_group);
            counts = twinbench.core.groups.count_below(sorted, left_group + 1) - before;
            [left, place] = twinbench.core.groups.expand(before + 1, counts);
            right = reshape(order(place), [], 1);
        end

        function accepted = greedy_match(left, right)
            %GREEDY_MATCH Go through pairs in order of preference; mark those whose sides are still free.
            %   LEFT and RIGHT are row numbers from 1, and ACCEPTED is a logical column. Pairs sorted by
            %   falling overlap give the best match; pairs sorted by left row and then right row give the
            %   first match.

            left = left(:);
            right = right(:);
            accepted = false(numel(left), 1);
            left_used = false(max([left; 1]), 1);
            right_used = false(max([right; 1]), 1);
            waiting = (1:numel(left))';
            while ~isempty(waiting)
                % Nothing can take a side from a pair that is the first choice of both.
                winners = waiting(twinbench.core.groups.is_first(left(waiting)) & ...
                                  twinbench.core.groups.is_first(right(waiting)));
                accepted(winners) = true;
                left_used(left(winners)) = true;
                right_used(right(winners)) = true;
                before = numel(waiting);
                waiting = waiting(~left_used(left(waiting)) & ~right_used(right(waiting)));
                if numel(waiting) > 0.75 * before
                    break
                end
            end

            % A round settles only one link of a chain, so a single pass is quicker for what remains.
            for k = 1:numel(waiting)
                pair = waiting(k);
                if ~(left_used(left(pair)) || right_used(right(pair)))
                    accepted(pair) = true;
                    left_used(left(pair)) = true;
                    right_used(right(pair)) = true;
                end
            end
        end

    end
end
