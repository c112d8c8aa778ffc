classdef edits
    %EDITS Compare sequences, trees and grids, many pairs in one call.
    %   For trees and grids, the portable code here fills whole matrices. The native code searches a band
    %   around the diagonal, as wide as it takes to prove the same answer.

    methods (Static)

        function values = compare_sequences(tokens, start, count, blocks, measure, choice)
            %COMPARE_SEQUENCES Compare the items TOKENS(START + (0:COUNT - 1)), all pairs of each block.
            %   A row of BLOCKS is [a, a_count, b, b_count], and pairs each item of one range with each of
            %   another. VALUES has the blocks' matrices end to end, each b_count by a_count. CHOICE is
            %   what CHOOSE gave for the kernel edits.
            %
            %   The MEASURE levenshtein is the edit distance over the longer length, or 0 for two empty
            %   items. The others are twice the common tokens over the summed lengths, or 1. Common tokens
            %   are those of the longest common subsequence, or of the matching blocks of Python's difflib;
            %   unpopular_blocks adds its rule that frequent tokens of a long b start no block.

            if ~isempty(choice.mex)
                items = native_items({tokens, start, count});
                values = choice.mex('sequences', choice.threads, native_blocks(blocks), items{:}, ...
                                    native_measure(measure));
                return
            end
            values = cell(size(blocks, 1), 1);
            for k = 1:numel(values)
                a = pieces(tokens, start, count, blocks(k, 1) + (0:blocks(k, 2) - 1)');
                b = pieces(tokens, start, count, blocks(k, 3) + (0:blocks(k, 4) - 1)');
                matrix = zeros(blocks(k, 4), blocks(k, 2));
                for i = 1:numel(a)
                    for j = 1:numel(b)
                        matrix(b{j}.items, a{i}.items) = ratios(a{i}, b{j}, measure);
                    end
                end
                values{k} = matrix(:);
            end
            values = vertcat(zeros(0, 1), values{:});
        end

        function distances = tree_distances(sizes, label, items, blocks, choice)
            %TREE_DISTANCES The edit distance of each block's two trees, as a column.
            %   ITEMS is {tokens, start, count}: the contents of nodes in post-order, with the SIZES of their
            %   subtrees. Changing a node into one of the same LABEL costs their levenshtein; every other edit
            %   costs 1.
            %
            %   See also COMPARE_SEQUENCES, for BLOCKS, the items and CHOICE.

            if ~isempty(choice.mex)
                items = native_items(items);
                distances = choice.mex('trees', choice.threads, native_blocks(blocks), items{:}, ...
                                       int64(sizes), int64(label));
                return
            end
            costs = twinbench.kernels.edits.compare_sequences(items{:}, blocks, 'levenshtein', choice);
            counts = blocks(:, 2) .* blocks(:, 4);
            starts = twinbench.core.groups.starts_of(counts);
            distances = blocks(:, 2) + blocks(:, 4);
            for k = twinbench.core.groups.where(counts > 0)'
                a = blocks(k, 1) + (0:blocks(k, 2) - 1)';
                b = blocks(k, 3) + (0:blocks(k, 4) - 1)';
                changes = reshape(costs(starts(k):starts(k) + counts(k) - 1), numel(b), numel(a));
                changes(label(b) ~= label(a)') = 1;
                distances(k) = tree_distance(sizes(a), sizes(b), changes);
            end
        end

        function sums = align_grids(slots, grids, blocks, rewards, choice)
            %ALIGN_GRIDS Align the rows of each block's two grids, and their columns, and sum the REWARDS
            %   where the pairs cross. A row of GRIDS has the first slot, the rows and the columns of a, and
            %   then of b. SLOTS run by rows, and each holds an item, counted within its range in the block.
            %
            %   See also COMPARE_SEQUENCES, for BLOCKS, the matrices and CHOICE.

            if ~isempty(choice.mex)
                sums = choice.mex('grids', choice.threads, native_blocks(blocks), rewards, ...
                                  int64(slots - 1), int64(grids - [1, 0, 0, 1, 0, 0])');
                return
            end
            counts = blocks(:, 2) .* blocks(:, 4);
            starts = twinbench.core.groups.starts_of(counts);
            sums = zeros(size(counts));
            for k = twinbench.core.groups.where(all(grids > 0, 2))'
                matrix = reshape(rewards(starts(k):starts(k) + counts(k) - 1), blocks(k, 4), []);
                a = grid_of(slots, grids(k, 1:3));
                b = grid_of(slots, grids(k, 4:6));
                [i, j] = paired_lines(a, b, matrix);
                [c, d] = paired_lines(a', b', matrix);
                index = b(d, j) + size(matrix, 1) * (a(c, i) - 1);
                sums(k) = sum(matrix(index(:)));
            end
        end

        function sums = align_texts(slots, grids, blocks, items, measure, choice)
            %ALIGN_TEXTS ALIGN_GRIDS with the rewards that COMPARE_SEQUENCES gives by a MEASURE.
            %   ITEMS is {tokens, start, count}.

            if ~isempty(choice.mex)
                items = native_items(items);
                sums = choice.mex('texts', choice.threads, native_blocks(blocks), items{:}, ...
                                  native_measure(measure), int64(slots - 1), ...
                                  int64(grids - [1, 0, 0, 1, 0, 0])');
                return
            end
            rewards = twinbench.kernels.edits.compare_sequences(items{:}, blocks, measure, choice);
            sums = twinbench.kernels.edits.align_grids(slots, grids, blocks, rewards, choice);
        end

    end
end

function blocks = native_blocks(blocks)
    blocks = int64(blocks - [1, 0, 1, 0])';
end

function items = native_items(items)
    items = {int32(items{1}), int64(items{2} - 1), int64(items{3})};
end

function code = native_measure(measure)
    code = find(strcmp(measure, {'levenshtein', 'subsequence', 'blocks', 'unpopular_blocks'})) - 1;
end

function parts = pieces(tokens, start, count, items)
    % Runs of items with few enough tokens that all their pairs fit in memory.
    piece_tokens = 2048;
    piece = floor(cumsum(count(items) + 1) / piece_tokens);
    cuts = [twinbench.core.groups.where(twinbench.core.groups.opens_run(piece)); numel(items) + 1];
    parts = cell(numel(cuts) - 1, 1);
    for k = 1:numel(parts)
        part.items = cuts(k):cuts(k + 1) - 1;
        part.count = count(items(part.items), 1);
        part.start = twinbench.core.groups.starts_of(part.count);
        [part.owner, index] = twinbench.core.groups.expand(start(items(part.items)), part.count);
        part.tokens = double(tokens(index, 1));
        parts{k} = part;
    end
end

function values = ratios(a, b, measure)
    total = b.count + a.count';
    if strcmp(measure, 'levenshtein')
        values = cheapest_edits(a, b, 1) ./ max(max(b.count, a.count'), 1);
        return
    elseif strcmp(measure, 'subsequence')
        common = (total - cheapest_edits(a, b, 2)) / 2;
    else
        common = portable_blocks(a, b, strcmp(measure, 'unpopular_blocks'));
    end
    values = 2 * common ./ total;
    values(total == 0) = 1;
end

function distances = cheapest_edits(a, b, change)
    % The items of b lie end to end in a column, each after a place for its empty prefix.
    [owner, prefix] = twinbench.core.groups.expand(zeros(size(b.count)), b.count + 1);
    tokens = NaN(size(owner));
    tokens(prefix > 0) = b.tokens;
    % Falling offsets keep the running minimum from passing from one item to the next.
    offset = prefix + owner * 2 * (max(a.count) + max(b.count) + 1);
    ends = cumsum(b.count + 1);
    distances = repmat(b.count, 1, numel(a.count));
    active = twinbench.core.groups.where(a.count > 0);
    cost = repmat(prefix, 1, numel(active));
    for i = 1:max(a.count)
        changed = cost([1, 1:end - 1], :) + change * (tokens ~= a.tokens(a.start(active) + i - 1)');
        cost = min(changed, cost + 1);
        cost(prefix == 0, :) = i;
        cost = cummin(cost - offset, 1) + offset;
        done = a.count(active) == i;
        distances(:, active(done)) = cost(ends, done);
        active = active(~done, 1);
        cost = cost(:, ~done);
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
    is_key = flipud(twinbench.core.groups.is_first(flipud(leftmost)));
    groups = arrayfun(@(n) leftmost(is_key & sizes == n)' + (0:n - 1)', unique(sizes(is_key))', ...
                      'UniformOutput', false);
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

function common = portable_blocks(a, b, skips_popular)
    % The total size of the matching blocks of each item of B with each of A.
    %   A and B have the columns tokens and owner, and start and count for each item. All pairs
    %   advance together: each round finds the longest match in every range that is still open.

    common = zeros(numel(b.count), numel(a.count));
    if isempty(a.tokens) || isempty(b.tokens)
        return
    end
    points = equal_tokens(a, b, skips_popular);
    points.range = b.owner(points.j) + numel(b.count) * (a.owner(points.i) - 1);
    [j, i] = ndgrid(1:numel(b.count), 1:numel(a.count));
    ranges = struct('pair', (1:numel(common))', 'a', a.start(i(:)), 'b', b.start(j(:)), ...
                    'a_end', a.start(i(:)) + a.count(i(:)), 'b_end', b.start(j(:)) + b.count(j(:)));
    while ~isempty(ranges.pair)
        [i, j, matched] = longest(points, ranges);
        [i, j, matched] = extended(a.tokens, b.tokens, ranges, i, j, matched);
        common(:) = common(:) + twinbench.core.groups.sum_by(ranges.pair, matched, numel(common));
        own = points.range;
        is_left = points.i < i(own) & points.j < j(own);
        is_right = points.i >= i(own) + matched(own) & points.j >= j(own) + matched(own);
        ranges = struct('pair', [ranges.pair; ranges.pair], 'a', [ranges.a; i + matched], ...
                        'b', [ranges.b; j + matched], 'a_end', [i; ranges.a_end], ...
                        'b_end', [j; ranges.b_end]);
        is_open = [matched; matched] > 0 & ranges.a < ranges.a_end & ranges.b < ranges.b_end;
        renumbered = cumsum(is_open);
        points.range = renumbered(own + is_right * numel(matched), 1);
        points = twinbench.core.groups.take(points, is_left | is_right);
        ranges = twinbench.core.groups.take(ranges, is_open);
    end
end

function points = equal_tokens(a, b, skips_popular)
    % Each place i of A and j of B with one token, in that order, and the run that ends there.
    usable = (1:numel(b.tokens))';
    if skips_popular
        [~, ~, kind] = unique([b.owner, b.tokens], 'rows');
        uses = accumarray(kind(:), 1);
        total = b.count(b.owner);
        usable = twinbench.core.groups.where(total < 200 | uses(kind(:)) <= floor(total / 100) + 1);
    end
    [distinct, ~, kind] = unique([a.tokens; b.tokens(usable)]);
    kind = kind(:);
    [b_kind, order] = sort(kind(numel(a.tokens) + 1:end, 1));
    uses = twinbench.core.groups.sum_by(b_kind, 1, numel(distinct));
    starts = twinbench.core.groups.starts_of(uses);
    a_kind = kind(1:numel(a.tokens));
    [points.i, index] = twinbench.core.groups.expand(starts(a_kind), uses(a_kind));
    points.j = usable(order(index, 1), 1);

    [key, order] = sort((points.j - points.i) * (numel(a.tokens) + 1) + points.i);
    place = (1:numel(key))';
    points.run = zeros(size(place));
    points.run(order) = place + 1 - cummax(place .* twinbench.core.groups.opens_run(key - place));
end

function [i, j, matched] = longest(points, ranges)
    [i, j, matched] = deal(ranges.a, ranges.b, zeros(size(ranges.a)));
    own = points.range;
    if isempty(own)
        return
    end
    run = min(points.run, min(points.i - i(own), points.j - j(own)) + 1);
    matched = accumarray(own, run, size(i), @max, 0);
    % Of several assignments the last holds, so the earliest match goes last.
    best = flipud(find(run == matched(own)));
    i(own(best)) = points.i(best) + 1 - run(best);
    j(own(best)) = points.j(best) + 1 - run(best);
end

function [i, j, matched] = extended(a, b, ranges, i, j, matched)
    k = (1:numel(i))';
    while ~isempty(k)
        k = k(i(k) > ranges.a(k) & j(k) > ranges.b(k), 1);
        k = k(a(i(k) - 1) == b(j(k) - 1), 1);
        [i(k), j(k), matched(k)] = deal(i(k) - 1, j(k) - 1, matched(k) + 1);
    end
    k = (1:numel(i))';
    while ~isempty(k)
        k = k(i(k) + matched(k) < ranges.a_end(k) & j(k) + matched(k) < ranges.b_end(k), 1);
        k = k(a(i(k) + matched(k)) == b(j(k) + matched(k)), 1);
        matched(k) = matched(k) + 1;
    end
end
