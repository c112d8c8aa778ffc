classdef grid_lines
    %GRID_LINES Pair the rows, or the columns, of true and predicted grids by their content.
    %   Pair k has the true table 2k - 1 and the predicted 2k. A line is a row or a column.

    methods (Static)

        function lines = pair_lines(cells, axis, least_reward, choice)
            %PAIR_LINES Pair as many and as similar lines as keep their order.
            %   The texts must have no white space. Two lines earn up to 1000 for their likeness, and
            %   LEAST_REWARD for being paired at all.
            %
            %   LINES has those of both tables of each pair in one order, in which two that are paired are
            %   one. Each has its pair, and own: its place among the lines of all tables on each side, or 0.
            %   Each cell covers the lines from start to before stop.
            count = cells.shape(:, axis);
            first = twinbench.core.groups.starts_of(count);
            table = twinbench.core.groups.expand([], count);
            line = first(cells.table, 1) + cells.place(:, axis);
            blocks = reshape([first, count]', 4, [])';
            % Over 4,000 lines a side, as a huge span makes, are paired in their order.
            is_huge = blocks(:, 2) .* blocks(:, 4) > twinbench.core.catalog.limit('cell_pairs');
            compared = blocks(~is_huge & blocks(:, 2) .* blocks(:, 4) > 0, :);
            alike = likeness(cells, axis, line, compared, choice);
            partner = best_order(floor(1000 * alike .* alike) + least_reward, compared, numel(table));
            huge = blocks(is_huge, :);
            [owner, truth] = twinbench.core.groups.expand(huge(:, 1), min(huge(:, 2), huge(:, 4)));
            partner(truth) = truth + huge(owner, 2);

            truth = twinbench.core.groups.where(mod(table, 2) == 1);
            is_alone = mod(table, 2) == 0;
            is_alone(partner(partner > 0)) = false;
            alone = twinbench.core.groups.where(is_alone);
            own = [truth, partner(truth, 1); zeros(size(alone)), alone];
            before = [twinbench.core.groups.starts_of(partner(truth, 1) > 0) - 1
                      twinbench.core.groups.count_up_to(partner(partner > 0), alone)];
            pair = ceil(table(max(own, [], 2), 1) / 2);
            [~, order] = sortrows([pair, before, all(own > 0, 2)]);
            own = own(order, :);
            place = zeros(numel(table) + 1, 1);
            place(own(:) + 1) = [1:numel(order), 1:numel(order)];
            lines = struct('pair', pair(order, 1), 'own', own, 'start', place(line + 1, 1), ...
                           'stop', place(line + cells.spans(:, axis), 1) + 1);
        end

    end
end

function alike = likeness(cells, axis, line, blocks, choice)
    % Compare lines as texts, in which a control character for its spans opens each cell.
    characters_used = 40;
    [~, order] = sortrows([line, cells.place(:, 3 - axis)]);
    lengths = min(cells.text_count(order, 1), characters_used) + 1;
    [~, index] = twinbench.core.groups.expand(cells.text_start(order, 1), lengths);
    tokens = [int32(0); cells.text];
    tokens = tokens(index, 1);
    tokens(twinbench.core.groups.starts_of(lengths)) = min(cells.spans(order, :), 5) * [5; 1];
    count = twinbench.core.groups.sum_by(line(order), lengths, sum(cells.shape(:, axis)));
    start = twinbench.core.groups.starts_of(count);
    alike = twinbench.kernels.edits.compare_sequences(tokens, start, count, blocks, 'subsequence', choice);
end

function partner = best_order(rewards, blocks, total)
    % Each true line's partner, or 0. On a tie the lines left over are the last.
    % Each step takes one true line of every pair, against all the predicted ones.
    [height, width] = deal(blocks(:, 2), blocks(:, 4));
    first = twinbench.core.groups.starts_of(width + 1);
    offset = twinbench.core.groups.starts_of(height .* width);
    [best, steps] = deal(zeros(sum(width + 1), 1), cell(max([height; 0]), 3));
    for i = 1:size(steps, 1)
        active = twinbench.core.groups.where(height >= i);
        [owner, j] = twinbench.core.groups.expand(zeros(size(active)), width(active) + 1);
        pair = active(owner, 1);
        [at, apart] = deal(first(pair, 1) + j, owner * 2^32);
        reward = rewards(offset(pair, 1) + (i - 1) * width(pair, 1) + max(j - 1, 0), 1);
        paired = (best(max(at - 1, 1)) + reward) .* (j > 0);
        row = cummax(max(best(at), paired) + apart) - apart;
        earliest = cummax((1:numel(j))' .* twinbench.core.groups.opens_run(owner, row));
        steps(i, :) = {active, j(earliest), row(earliest) > best(at(earliest))};
        best(at) = row;
    end

    [partner, left] = deal(zeros(total, 1), width);
    for i = size(steps, 1):-1:1
        [active, column, is_paired] = steps{i, :};
        at = twinbench.core.groups.starts_of(width(active) + 1) + left(active);
        left(active) = column(at) - is_paired(at);
        found = active(is_paired(at), 1);
        partner(blocks(found, 1) + i - 1) = blocks(found, 3) + left(found, 1);
    end
end
