function common = portable_blocks(a, b, skips_popular)
    %PORTABLE_BLOCKS The total size of the matching blocks of each item of B with each of A.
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
        common(:) = common(:) + twinbench.internal.sum_by(ranges.pair, matched, numel(common));
        own = points.range;
        is_left = points.i < i(own) & points.j < j(own);
        is_right = points.i >= i(own) + matched(own) & points.j >= j(own) + matched(own);
        ranges = struct('pair', [ranges.pair; ranges.pair], 'a', [ranges.a; i + matched], ...
                        'b', [ranges.b; j + matched], 'a_end', [i; ranges.a_end], ...
                        'b_end', [j; ranges.b_end]);
        is_open = [matched; matched] > 0 & ranges.a < ranges.a_end & ranges.b < ranges.b_end;
        renumbered = cumsum(is_open);
        points.range = renumbered(own + is_right * numel(matched), 1);
        points = twinbench.internal.take(points, is_left | is_right);
        ranges = twinbench.internal.take(ranges, is_open);
    end
end

function points = equal_tokens(a, b, skips_popular)
    % Each place i of A and j of B with one token, in that order, and the run that ends there.
    usable = (1:numel(b.tokens))';
    if skips_popular
        [~, ~, kind] = unique([b.owner, b.tokens], 'rows');
        uses = accumarray(kind(:), 1);
        total = b.count(b.owner);
        usable = twinbench.internal.where(total < 200 | uses(kind(:)) <= floor(total / 100) + 1);
    end
    [distinct, ~, kind] = unique([a.tokens; b.tokens(usable)]);
    kind = kind(:);
    [b_kind, order] = sort(kind(numel(a.tokens) + 1:end, 1));
    uses = twinbench.internal.sum_by(b_kind, 1, numel(distinct));
    starts = twinbench.internal.starts_of(uses);
    a_kind = kind(1:numel(a.tokens));
    [points.i, index] = twinbench.internal.expand(starts(a_kind), uses(a_kind));
    points.j = usable(order(index, 1), 1);

    [key, order] = sort((points.j - points.i) * (numel(a.tokens) + 1) + points.i);
    place = (1:numel(key))';
    points.run = zeros(size(place));
    points.run(order) = place + 1 - cummax(place .* twinbench.internal.opens_run(key - place));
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
