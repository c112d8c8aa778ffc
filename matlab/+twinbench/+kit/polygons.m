classdef polygons
    %POLYGONS Exact areas and overlaps of outlines, which may be concave or cross themselves.
    %   An outline that crosses itself encloses several loops, as a bow tie does two. Some run clockwise
    %   and some the other way, and ONE_DIRECTION counts only the direction with the larger area.
    %
    %   An area is NaN where outlines are so tangled that measuring it would take too many pieces.

    methods (Static)

        function outlines = measure_outlines(outlines)
            %MEASURE_OUTLINES Add the bounding boxes and exact areas of closed outlines.
            %   OUTLINES has m-by-2 points that lie end to end, the count for each outline, and
            %   source_of(k), which names the file of outline k. It gains start, boxes [x1 y1 x2 y2],
            %   is_box (upright rectangles) and area. Column 1 of area counts every loop, and column 2
            %   those in the main direction alone.

            count = outlines.count;
            n = numel(count);
            outlines.start = twinbench.core.groups.starts_of(count);
            outlines.boxes = zeros(n, 4);
            owner = twinbench.core.groups.expand(count, count);
            if ~isempty(owner)
                for side = 1:2
                    outlines.boxes(:, side) = accumarray(owner, outlines.points(:, side), [n, 1], @min);
                    outlines.boxes(:, side + 2) = accumarray(owner, outlines.points(:, side), [n, 1], @max);
                end
                outlines.boxes(count == 0, :) = 0;
            end

            % A rectangle may repeat its first corner at the end.
            chosen = twinbench.core.groups.where(count == 4 | count == 5);
            corners = outlines.start(chosen, 1) + [repmat(0:3, numel(chosen), 1), mod(4, count(chosen, 1))];
            x = diff(reshape(outlines.points(corners, 1), [], 5), 1, 2) == 0;
            y = diff(reshape(outlines.points(corners, 2), [], 5), 1, 2) == 0;
            outlines.is_box = false(n, 1);
            outlines.is_box(chosen) = (all([x(:, [1 3]), y(:, [2 4])], 2) | ...
                                       all([y(:, [1 3]), x(:, [2 4])], 2)) & ...
                all(outlines.points(corners(:, 1), :) == outlines.points(corners(:, 5), :), 2);

            outlines.area = repmat(prod(outlines.boxes(:, 3:4) - outlines.boxes(:, 1:2), 2), 1, 2);
            others = twinbench.core.groups.where(~outlines.is_box);
            outlines.area(others, :) = common_area({outlines}, others);
        end

        function iou = outline_iou(a, i, b, j, one_direction)
            %OUTLINE_IOU The IoU of the measured outlines A(I) and B(J), for columns I and J.
            %   It is rounded to 12 decimals, so that a value on a threshold stays there whatever the
            %   slopes. ONE_DIRECTION counts the loops in the main direction alone.

            shared = twinbench.kit.boxes.overlap(a.boxes(i, :), b.boxes(j, :), false);
            hard = shared > 0 & ~(a.is_box(i, 1) & b.is_box(j, 1));
            areas = common_area({a, b}, [i(hard, 1), j(hard, 1)]);
            shared(hard) = areas(:, 1 + one_direction);
            either = a.area(i, 1 + one_direction) + b.area(j, 1 + one_direction) - shared;
            iou = floor(shared ./ either * 1e12 + 0.5) / 1e12;
            iou(either <= 0) = 0;
        end

        function limit = largest_coordinate()
            %LARGEST_COORDINATE Readers refuse a point of an outline beyond this.

            limit = twinbench.core.catalog.limit('coordinate');
        end

    end
end

function areas = common_area(sides, chosen)
    % For each job k, the area inside outline CHOSEN(k, s) of every one of SIDES{s}.
    %   Column 1 counts every loop, and column 2 those in the main direction.
    %   The plane is cut into upright slabs at every corner and every crossing.
    %   No edges cross inside a slab, so what lies between two neighbouring edges is a trapezium
    %   with one winding number.

    edges_at_once = 50000;
    n = size(chosen, 1);
    areas = zeros(0, 2);
    if n == 0
        return
    end
    points = zeros(n, 1);
    for s = 1:numel(sides)
        points = points + sides{s}.count(chosen(:, s), 1);
    end
    if n == 1 || sum(points) <= edges_at_once
        areas = sweep(sides, chosen);
    end
    if isempty(areas) && n == 1
        areas = [NaN, NaN];
    elseif isempty(areas)
        % The work grows with the square of the points, so this cut soon leaves a scribble by itself.
        work = cumsum((points + 1).^2);
        cut = max(nnz(work <= work(end) / 2), 1);
        areas = [common_area(sides, chosen(1:cut, :)); common_area(sides, chosen(cut + 1:n, :))];
    end
end

function areas = sweep(sides, chosen)
    % Measure all jobs at once, or return nothing if that takes too many pieces.
    most_pieces = twinbench.core.catalog.limit('outline_pieces');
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
    [edge, slab] = twinbench.core.groups.expand(first, counts);
    [more_cuts, sound] = crossings(edges(edge, :), slab, cuts, most_pieces);
    [cuts, first, counts] = slabs(job, edges, more_cuts);
    if ~sound || sum(counts) > most_pieces
        return
    end
    [edge, slab] = twinbench.core.groups.expand(first, counts);
    y = height_at(edges(edge, :), (cuts(slab, 2) + cuts(slab + 1, 2)) / 2);
    [~, order] = sortrows([slab, y]);
    [edge, slab, y] = deal(edge(order, 1), slab(order, 1), y(order, 1));

    % Outlines are closed, so the running winding number is back at 0 when a slab ends.
    [inside, in_main] = deal(true(size(edge)));
    for s = 1:numel(sides)
        winding = cumsum(turn(edge, 1) .* (side_of(edge, 1) == s));
        inside = inside & winding ~= 0;
        in_main = in_main & winding > 0;
    end
    gap = twinbench.core.groups.where(inside);
    pieces = (cuts(slab(gap) + 1, 2) - cuts(slab(gap), 2)) .* (y(gap + 1, 1) - y(gap, 1));
    total = @(values) twinbench.core.groups.sum_by(job(edge(gap)), values, size(chosen, 1));
    areas = [total(pieces), total(pieces .* in_main(gap, 1))];
end

function edges = edges_of(outlines, chosen)
    % The left end, right end, job and winding step of each edge that is not upright. Steps are
    % signed so that the outline's majority direction winds positively.
    start = outlines.start(chosen, 1);
    count = outlines.count(chosen, 1);
    [job, point] = twinbench.core.groups.expand(start, count);
    following = point + 1 - count(job, 1) .* (point + 1 == start(job, 1) + count(job, 1));
    p = outlines.points(point, :);
    q = outlines.points(following, :);
    u = p - outlines.points(start(job), :);
    v = q - outlines.points(start(job), :);
    shoelace = twinbench.core.groups.sum_by(job, u(:, 1) .* v(:, 2) - v(:, 1) .* u(:, 2), ...
                                            numel(chosen));
    rightward = q(:, 1) > p(:, 1);
    edges = [p, q, job, 2 * (rightward == (shoelace(job, 1) > 0)) - 1];
    edges(~rightward, 1:4) = edges(~rightward, [3 4 1 2]);
    edges = edges(p(:, 1) ~= q(:, 1) & count(job, 1) > 2, :);
end

function [cuts, first, counts] = slabs(job, edges, more_cuts)
    % The job and the x of each cut, and each edge's first slab and number of slabs.
    [cuts, order] = sortrows([job, edges(:, 1); job, edges(:, 3); more_cuts]);
    opens = twinbench.core.groups.opens_run(cuts(:, 1), cuts(:, 2));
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
    tangled = pieces(twinbench.core.groups.where(steps(:, 1) == 0 & steps(:, 3) < 0), 1);
    pieces = pieces(ismember(pieces(:, 1), tangled), :);
    [slab, left, right] = deal(pieces(:, 1), pieces(:, 2), pieces(:, 3));
    place = (1:numel(slab))';
    counts = twinbench.core.groups.count_below(slab, slab + 1) - place;
    sound = sum(counts) <= most_pieces;
    [a, b] = twinbench.core.groups.expand(place + 1, counts * sound);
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
