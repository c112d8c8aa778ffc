classdef table_pairs
    %TABLE_PAIRS What the comparisons of pairs of tables share: limits, batches, and names for a list.
    %   A row of PAIRS has a true table and a predicted one, as places among the tables of both sides.

    methods (Static)

        function values = by_pair(column, pairs)
            %BY_PAIR The two tables' values of each pair. With one pair, plain indexing gives a column.
            values = reshape(column(pairs), size(pairs));
        end

        function limits = pair_limits(cells, characters)
            %PAIR_LIMITS The limits on cells and on text, given the amounts of each pair's two tables.
            %   A row of LIMITS has a limit's name and value, and what each pair takes: with a perfect
            %   prediction, and as it is.
            least_characters = 1000;
            characters = max(characters, least_characters);
            limits = {'cell_pairs', twinbench.core.catalog.limit('cell_pairs'), cells .* cells(:, 1)
                      'character_pairs', twinbench.core.catalog.limit('character_pairs'), ...
                      characters .* characters(:, 1)};
        end

        function marked = is_past(limits)
            %IS_PAST Mark the pairs that are past any of the LIMITS.
            amounts = [limits{:, 3}];
            marked = any(amounts(:, 2:2:end) > [limits{:, 2}], 2);
        end

        function blocks = blocks_of(counts, pairs)
            %BLOCKS_OF The kernels' blocks for items that lie table after table, with these COUNTS.
            ranges = [twinbench.core.groups.starts_of(counts), counts];
            blocks = [ranges(pairs(:, 1), :), ranges(pairs(:, 2), :)];
        end

        function batches = pair_batches(sizes)
            %PAIR_BATCHES Cut the pairs into runs whose matrices, of these SIZES, take little memory.
            batch_values = 2^20;
            batches = twinbench.core.groups.batches(sizes, batch_values);
        end

        function [pred, gt, is_many] = named(pred, gt)
            %NAMED One pair, or two lists of them, as struct arrays with html and names that sort in order.
            %   A list is a cell or a string array. The truth decides, since a prediction may be anything.
            [pred, gt] = twinbench.core.values.plain_text(pred, gt);
            is_many = iscell(gt);
            if ~is_many
                [names, pred, gt] = deal({'the given pair'}, {pred}, {gt});
            elseif iscell(pred) && numel(pred) == numel(gt)
                template = sprintf('pair %%0%dd', numel(sprintf('%d', numel(gt))));
                names = arrayfun(@(k) sprintf(template, k), (1:numel(gt))', 'UniformOutput', false);
            else
                error('twinbench:evaluate:pairs', ...
                      ['The truth is a list of %d, so the prediction must be a list of as many. Repeat ', ...
                       'a true table for each answer to it.'], numel(gt));
            end
            pred = struct('name', names, 'html', pred(:));
            gt = struct('name', names, 'html', gt(:));
        end

    end
end
