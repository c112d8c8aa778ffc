function areas = common_area(sides, chosen, one_direction)
    %COMMON_AREA For each job k, the area inside outline CHOSEN(k, s) of every one of SIDES{s}.
    %   Outlines may be concave or cross themselves; ONE_DIRECTION leaves out the lobes that wind
    %   the minority way. The plane is cut into upright slabs at every corner and every crossing.
    %   No edges cross inside a slab, so what lies between two neighbouring edges is a trapezium
    %   with one winding number.

    edges_at_once = 50000;
    n = size(chosen, 1);
    areas = zeros(0, 1);
    if n == 0
        return
    end
    counts = arrayfun(@(s) sum(sides{s}.count(chosen(:, s))), 1:numel(sides));
    if n == 1 || sum(counts) <= edges_at_once
        areas = sweep(sides, chosen, one_direction);
    end
    if isempty(areas) && n == 1
        [most, s] = max(counts);
        error('twinbench:tables:outline', ...
              ['%s: an outline of %d points is too tangled to measure. Check the order of its ', ...
               'points, or simplify it.'], sides{s}.source_of(chosen(s)), most);
    elseif isempty(areas)
        half = floor(n / 2);
        part = @(jobs) twinbench.tables.internal.common_area(sides, chosen(jobs, :), one_direction);
        areas = [part(1:half); part(half + 1:n)];
    end
end

function areas = sweep(sides, chosen, one_direction)
    % Measure all jobs at once, or return nothing if that takes too many pieces.
    most_pieces = twinbench.internal.limit('outline_pieces', 'ctdar');
    areas = [];
    edges = zeros(0, 7);
    for s = 1:numel(sides)
        more_edges = edges_of(sides{s}, chosen(:, s));
        edges = [edges; more_edges, repmat(s, size(more_edges, 1), 1)]; %#ok<AGROW>
    end
    [job, turn, side_of] = deal(edges(:, 5), edges(:, 6), edges(:, 7));
    edges = edges(:, 1:4);

    [cuts, first, counts] = slabs(job, edges, zeros(0, 2));
    if sum(counts) > most_pieces
        return
    end
    [edge, slab] = twinbench.internal.expand(first, counts);
    [more_cuts, sound] = crossings(edges(edge, :), slab, cuts, most_pieces);
    [cuts, first, counts] = slabs(job, edges, more_cuts);
    if ~sound || sum(counts) > most_pieces
        return
    end
    [edge, slab] = twinbench.internal.expand(first, counts);
    y = height_at(edges(edge, :), (cuts(slab, 2) + cuts(slab + 1, 2)) / 2);
    [~, order] = sortrows([slab, y]);
    [edge, slab, y] = deal(edge(order, 1), slab(order, 1), y(order, 1));

    % Outlines are closed, so the running winding number is back at 0 when a slab ends.
    inside = true(size(edge));
    for s = 1:numel(sides)
        winding = cumsum(turn(edge, 1) .* (side_of(edge, 1) == s));
        inside = inside & (winding > 0 | (winding < 0 & ~one_direction));
    end
    gap = twinbench.internal.where(inside);
    pieces = (cuts(slab(gap) + 1, 2) - cuts(slab(gap), 2)) .* (y(gap + 1, 1) - y(gap, 1));
    areas = twinbench.internal.sum_by(job(edge(gap)), pieces, size(chosen, 1));
end

function edges = edges_of(outlines, chosen)
    % The left end, right end, job and winding step of each edge that is not upright. Steps are
    % signed so that the outline's majority direction winds positively.
    start = outlines.start(chosen, 1);
    count = outlines.count(chosen, 1);
    [job, point] = twinbench.internal.expand(start, count);
    following = point + 1 - count(job, 1) .* (point + 1 == start(job, 1) + count(job, 1));
    p = outlines.points(point, :);
    q = outlines.points(following, :);
    u = p - outlines.points(start(job), :);
    v = q - outlines.points(start(job), :);
    shoelace = twinbench.internal.sum_by(job, u(:, 1) .* v(:, 2) - v(:, 1) .* u(:, 2), ...
                                         numel(chosen));
    rightward = q(:, 1) > p(:, 1);
    edges = [p, q, job, 2 * (rightward == (shoelace(job, 1) > 0)) - 1];
    edges(~rightward, 1:4) = edges(~rightward, [3 4 1 2]);
    edges = edges(p(:, 1) ~= q(:, 1) & count(job, 1) > 2, :);
end

function [cuts, first, counts] = slabs(job, edges, more_cuts)
    % The job and the x of each cut, and each edge's first slab and number of slabs.
    [cuts, order] = sortrows([job, edges(:, 1); job, edges(:, 3); more_cuts]);
    opens = twinbench.internal.opens_run(cuts(:, 1), cuts(:, 2));
    cut = zeros(numel(order), 1);
    cut(order) = cumsum(opens);
    cuts = cuts(opens, :);
    first = cut(1:numel(job), 1);
    counts = cut(numel(job) + 1:2 * numel(job), 1) - first;
end

function [found, sound] = crossings(edges, slab, cuts, most_pieces)
    % The job and the x of every crossing of two edges inside a slab.
    pieces = sortrows([slab, height_at(edges, cuts(slab, 2)), height_at(edges, cuts(slab + 1, 2))]);
    % Edges that lie in the same order on both sides of their slab do not cross.
    steps = diff(pieces, 1, 1);
    tangled = pieces(twinbench.internal.where(steps(:, 1) == 0 & steps(:, 3) < 0), 1);
    pieces = pieces(ismember(pieces(:, 1), tangled), :);
    [slab, left, right] = deal(pieces(:, 1), pieces(:, 2), pieces(:, 3));
    place = (1:numel(slab))';
    counts = twinbench.internal.count_below(slab, slab + 1) - place;
    sound = sum(counts) <= most_pieces;
    [a, b] = twinbench.internal.expand(place + 1, counts * sound);
    crossed = right(b, 1) < right(a, 1);
    a = a(crossed, 1);
    b = b(crossed, 1);
    share = (left(b, 1) - left(a, 1)) ./ ((left(b, 1) - left(a, 1)) + (right(a, 1) - right(b, 1)));
    found = cuts(slab(a), :);
    found(:, 2) = found(:, 2) + share .* (cuts(slab(a) + 1, 2) - found(:, 2));
end

function y = height_at(edges, x)
    y = edges(:, 2) + (x - edges(:, 1)) .* (edges(:, 4) - edges(:, 2)) ./ ...
        (edges(:, 3) - edges(:, 1));
end
