classdef groups
    %GROUPS Array operations on groups of rows, which stand in for loops over items.

    methods (Static)

        function starts = starts_of(counts)
            %STARTS_OF Where each group begins, from 1, when groups of these sizes lie end to end.

            starts = cumsum(counts(:)) - counts(:) + 1;
        end

        function [group, index] = expand(starts, counts)
            %EXPAND The group and the index of every member of the ranges START + (0:COUNT - 1).
            %   Both are columns, also when they are empty or there is one group.

            counts = counts(:);
            offsets = cumsum(counts) - counts;
            filled = find(counts > 0);
            steps = zeros(sum(counts), 1);
            steps(offsets(filled) + 1) = diff([0; filled(:)], 1, 1);
            group = cumsum(steps);
            if nargout > 1
                shifts = starts(:) - offsets - 1;
                index = (1:numel(group))' + reshape(shifts(group), [], 1);
            end
        end

        function first = is_first(keys)
            %IS_FIRST Mark the first occurrence of each key, as a logical column.

            [~, places] = unique(keys(:), 'first');
            first = false(numel(keys), 1);
            first(places) = true;
        end

        function opens = opens_run(varargin)
            %OPENS_RUN Mark the rows that differ from the row before in any of the given columns.

            opens = false(numel(varargin{1}), 1);
            opens(1:min(1, end)) = true;
            for k = 1:nargin
                column = varargin{k}(:);
                opens(2:end, 1) = opens(2:end, 1) | column(2:end, 1) ~= column(1:end - 1, 1);
            end
        end

        function place = find_sorted(keys, sorted_keys)
            %FIND_SORTED The place of each key among the distinct SORTED_KEYS, or 0, as a column.

            place = twinbench.core.groups.count_up_to(sorted_keys, keys);
            if ~isempty(sorted_keys)
                place = place .* (reshape(sorted_keys(max(place, 1)), [], 1) == keys(:));
            end
        end

        function best = first_largest(group, values)
            %FIRST_LARGEST The row of each run of GROUP that has its largest value, the first on a tie.

            run = cumsum(twinbench.core.groups.opens_run(group));
            largest = accumarray(run, values(:), [max([run; 0]), 1], @max);
            best = twinbench.core.groups.where(values(:) == largest(run, 1));
            best = best(twinbench.core.groups.opens_run(run(best, 1)), 1);
        end

        function places = place_in_run(group)
            %PLACE_IN_RUN Each row's place in its run of equal values, from 1, as a column.

            places = (1:numel(group))';
            places = places + 1 - cummax(places .* twinbench.core.groups.opens_run(group), 1);
        end

        function places = find_rows(sought, distinct)
            %FIND_ROWS The place of each row of a matrix among the DISTINCT rows of another, or 0.

            places = zeros(size(sought, 1), 1);
            if ~isempty(sought) && ~isempty(distinct)
                [~, places] = ismember(sought, distinct, 'rows');
            end
        end

        function parts = batches(sizes, most)
            %BATCHES Cut items into runs whose SIZES, less the last item's, add up to under MOST.

            parts = twinbench.core.groups.runs_of(floor((cumsum(sizes(:)) - sizes(:)) / most));
        end

        function runs = runs_of(keys)
            %RUNS_OF The places of each run of equal KEYS, as a cell row of columns for a FOR loop.

            runs = cell(1, 0);
            if ~isempty(keys)
                lengths = diff([find(twinbench.core.groups.opens_run(keys)); numel(keys) + 1]);
                runs = mat2cell((1:numel(keys))', lengths, 1)';
            end
        end

        function sums = sum_by(group, values, group_count)
            %SUM_BY The sum of VALUES (a column or one number for all) in each of GROUP_COUNT groups.

            sums = zeros(group_count, 1);
            if ~isempty(group)
                sums = accumarray(group(:), double(values(:)), [group_count, 1]);
            end
        end

        function content = take(content, selection)
            %TAKE The selected rows of a struct of equally long columns.

            content = structfun(@(column) column(selection, :), content, 'UniformOutput', false);
        end

        function places = where(mask)
            %WHERE The places of the true elements, always as a column. FIND of a scalar gives 0-by-0.

            places = reshape(find(mask), [], 1);
        end

        function counts = count_below(sorted, limits)
            %COUNT_BELOW How many of the SORTED values are less than each limit, as a column.

            % A stable sort puts each limit before the values that equal it.
            [~, order] = sort([limits(:); sorted(:)]);
            is_limit = order <= numel(limits);
            values_so_far = cumsum(~is_limit);
            counts = zeros(numel(limits), 1);
            counts(order(is_limit)) = values_so_far(is_limit);
        end

        function counts = count_up_to(sorted, limits)
            %COUNT_UP_TO How many of the distinct SORTED values are at most each finite limit, as a column.
            %   This is a binary search, so unlike COUNT_BELOW it suits a great many limits.

            if isempty(sorted) || isempty(limits)
                counts = zeros(numel(limits), 1);
            elseif twinbench.core.interpreter.is_octave()
                % Octave has no DISCRETIZE, and MATLAB no LOOKUP.
                counts = feval('lookup', sorted(:), limits(:));
            else
                counts = feval('discretize', limits(:), [-Inf; sorted(:); Inf]) - 1;
            end
        end

        function [distinct, place] = unique_stable(values)
            %UNIQUE_STABLE The distinct VALUES in order of first occurrence, and the place of each value.
            %   Both are columns. Octave 7 gives no places for unique(values, 'stable').

            values = values(:);
            [~, first, place] = unique(values, 'first');
            [first, order] = sort(first(:));
            distinct = values(first);
            rank_of = zeros(numel(order), 1);
            rank_of(order) = 1:numel(order);
            place = rank_of(place(:));
        end

        function low = first_unsound(count, is_sound)
            %FIRST_UNSOUND The first bad one of COUNT items, found by halving.
            %   IS_SOUND(FIRST, LAST) checks a run of items at once. That lets the fast parser itself say
            %   where a fault is, with no second parser to disagree with it.

            low = 1;
            high = count;
            while high > low
                middle = floor((low + high) / 2);
                if is_sound(low, middle)
                    low = middle + 1;
                else
                    high = middle;
                end
            end
        end

    end
end
