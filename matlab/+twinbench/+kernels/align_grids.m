function sums = align_grids(slots, grids, blocks, rewards, choice)
    %ALIGN_GRIDS Align the rows of each block's two grids, and their columns, and sum the REWARDS
    %   where the pairs cross. A row of GRIDS has the first slot, the rows and the columns of a, and
    %   then of b. SLOTS run by rows, and each holds an item, counted within its range in the block.
    %
    %   See also COMPARE_SEQUENCES, for BLOCKS, the matrices and CHOICE.

    if ~isempty(choice.mex)
        sums = choice.mex('grids', choice.threads, int64(blocks - [1, 0, 1, 0])', ...
                          int64(slots - 1), int64(grids - [1, 0, 0, 1, 0, 0])', rewards);
        return
    end
    counts = blocks(:, 2) .* blocks(:, 4);
    starts = twinbench.internal.starts_of(counts);
    sums = zeros(size(counts));
    for k = twinbench.internal.where(all(grids > 0, 2))'
        matrix = reshape(rewards(starts(k):starts(k) + counts(k) - 1), blocks(k, 4), []);
        a = grid_of(slots, grids(k, 1:3));
        b = grid_of(slots, grids(k, 4:6));
        [i, j] = paired_lines(a, b, matrix);
        [c, d] = paired_lines(a', b', matrix);
        index = b(d, j) + size(matrix, 1) * (a(c, i) - 1);
        sums(k) = sum(matrix(index(:)));
    end
end

function lines = grid_of(slots, fields)
    % Each row of the grid becomes a column.
    lines = reshape(slots(fields(1) + (0:fields(2) * fields(3) - 1)), fields(3), fields(2));
end

function [a_lines, b_lines] = paired_lines(a, b, matrix)
    [m, n] = deal(size(a, 2), size(b, 2));
    best = zeros(size(b, 1) + 1, n * m);
    for k = 1:size(a, 1)
        best = next_column(best, reshape(matrix(b(:), a(k, :)), size(b, 1), []));
    end
    rewards = reshape(best(end, :), n, m);
    best = zeros(n + 1, m + 1);
    for i = 1:m
        best(:, i + 1) = next_column(best(:, i), rewards(:, i));
    end
    partner = zeros(m, 1);
    [i, j] = deal(m, n);
    while i > 0 && j > 0
        if best(j + 1, i + 1) == best(j, i) + rewards(j, i)
            partner(i) = j;
            i = i - 1;
            j = j - 1;
        elseif best(j + 1, i + 1) == best(j + 1, i)
            i = i - 1;
        else
            j = j - 1;
        end
    end
    a_lines = find(partner);
    b_lines = partner(a_lines);
end

function best = next_column(best, rewards)
    best(2:end, :) = max(best(1:end - 1, :) + rewards, best(2:end, :));
    best = cummax(best, 1);
end
