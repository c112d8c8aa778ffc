function distances = tree_distances(sizes, label, blocks, costs, choice)
    %TREE_DISTANCES The edit distance of each block's two trees, as a column.
    %   Items are nodes in post-order, with the SIZES of their subtrees. Changing a node into one of
    %   the same LABEL costs what the block's matrix in COSTS says; every other edit costs 1.
    %
    %   See also COMPARE_SEQUENCES, for BLOCKS, the matrices and CHOICE.

    if ~isempty(choice.mex)
        distances = choice.mex('trees', choice.threads, int64(blocks - [1, 0, 1, 0])', ...
                               int64(sizes), int64(label), costs);
        return
    end
    counts = blocks(:, 2) .* blocks(:, 4);
    starts = twinbench.internal.starts_of(counts);
    distances = blocks(:, 2) + blocks(:, 4);
    for k = twinbench.internal.where(counts > 0)'
        a = blocks(k, 1) + (0:blocks(k, 2) - 1)';
        b = blocks(k, 3) + (0:blocks(k, 4) - 1)';
        changes = reshape(costs(starts(k):starts(k) + counts(k) - 1), numel(b), numel(a));
        changes(label(b) ~= label(a)') = 1;
        distances(k) = tree_distance(sizes(a), sizes(b), changes);
    end
end

function distance = tree_distance(a_size, b_size, changes)
    % Zhang and Shasha's method. Key roots of one size never nest, so they are taken together.
    trees = zeros(size(changes));
    b_groups = key_subtrees(b_size);
    for a_group = key_subtrees(a_size)
        for b_group = b_groups
            [a, b] = deal(a_group{1}, b_group{1}(:));
            [m, a_roots] = size(a);
            [n, b_roots] = size(b_group{1});
            % A page of FORESTS has a row for each prefix of each subtree of b.
            steps = (0:n)';
            page = (n + 1) * b_roots;
            forests = repmat(steps, [b_roots, a_roots, m + 1]);
            inner = find(forests(:, 1, 1) > 0);
            b_before = inner - b_size(b);
            for x = 1:m
                node = a(x, :);
                a_before = x - reshape(a_size(node), 1, []);
                whole = forests(b_before, 1, 1) == 0 & a_before == 0;
                index = b_before + page * ((0:a_roots - 1) + a_roots * a_before);
                known = trees(b, node);
                paired = reshape(forests(index), size(index)) + known;
                changed = forests(inner - 1, :, x) + changes(b, node);
                paired(whole) = changed(whole);
                row = x * ones(page, a_roots);
                row(inner, :) = min(paired, forests(inner, :, x) + 1);
                row = reshape(cummin(reshape(row, n + 1, []) - steps, 1) + steps, page, []);
                forests(:, :, x + 1) = row;
                row = row(inner, :);
                known(whole) = row(whole);
                trees(b, node) = known;
            end
        end
    end
    distance = trees(end);
end

function groups = key_subtrees(sizes)
    % For each size from the smallest, the nodes below each key root as a column.
    leftmost = (1:numel(sizes))' + 1 - sizes;
    is_key = flipud(twinbench.internal.is_first(flipud(leftmost)));
    groups = arrayfun(@(n) leftmost(is_key & sizes == n)' + (0:n - 1)', unique(sizes(is_key))', ...
                      'UniformOutput', false);
end
