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
        code = find(strcmp(measure, {'levenshtein', 'subsequence', 'blocks', 'unpopular_blocks'}));
        values = choice.mex('sequences', choice.threads, int64(blocks - [1, 0, 1, 0])', ...
                            int64(start - 1), int64(count), int32(tokens), code - 1);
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

function parts = pieces(tokens, start, count, items)
    % Runs of items with few enough tokens that all their pairs fit in memory.
    piece_tokens = 2048;
    piece = floor(cumsum(count(items) + 1) / piece_tokens);
    cuts = [twinbench.internal.where(twinbench.internal.opens_run(piece)); numel(items) + 1];
    parts = cell(numel(cuts) - 1, 1);
    for k = 1:numel(parts)
        part.items = cuts(k):cuts(k + 1) - 1;
        part.count = count(items(part.items), 1);
        part.start = twinbench.internal.starts_of(part.count);
        [part.owner, index] = twinbench.internal.expand(start(items(part.items)), part.count);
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
        common = twinbench.kernels.portable_blocks(a, b, strcmp(measure, 'unpopular_blocks'));
    end
    values = 2 * common ./ total;
    values(total == 0) = 1;
end

function distances = cheapest_edits(a, b, change)
    % The items of b lie end to end in a column, each after a place for its empty prefix.
    [owner, prefix] = twinbench.internal.expand(zeros(size(b.count)), b.count + 1);
    tokens = NaN(size(owner));
    tokens(prefix > 0) = b.tokens;
    % Falling offsets keep the running minimum from passing from one item to the next.
    offset = prefix + owner * 2 * (max(a.count) + max(b.count) + 1);
    ends = cumsum(b.count + 1);
    distances = repmat(b.count, 1, numel(a.count));
    active = twinbench.internal.where(a.count > 0);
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
