classdef portable
    %PORTABLE Distances between point sets in plain MATLAB.

    methods (Static)

        function [indices, least, next] = nearest(points, queries, stretch)
            %NEAREST Exact nearest neighbours in plain MATLAB, for N x 3 POINTS and M x 3 QUERIES.
            %   [INDICES, LEAST] = NEAREST(POINTS, QUERIES) gives rows of POINTS and squared
            %   distances. All queries go down a k-d tree together, so the loops run over nodes.
            %
            %   [..., NEXT] = NEAREST(..., STRETCH) also gives the squared distance of the
            %   runner-up wherever it is below STRETCH * LEAST, and a larger value elsewhere.

            if nargin < 3
                stretch = 1;
            end
            count = size(queries, 1);
            % Few queries do not repay the interpreter's time at each node.
            leaf_size = max(32, min(2^16, ceil(2^18 / count)));
            tree = twinbench.kernels.portable.kd_tree(points, leaf_size);
            homes = home_leaves(tree, queries);
            indices = ones(count, 1);
            least = inf(count, 1);
            next = inf(count, 1);

            % Each query's own leaf comes first: its distance there rules out most of the others.
            [sorted, order] = sort(homes);
            ends = find(diff([sorted; inf]));
            nodes = [1; sorted(ends)];
            askers = [{(1:count)'}; mat2cell(order, diff([0; ends]), 1)];
            at_home = true;
            while ~isempty(nodes)
                node = nodes(end);
                asking = askers{end};
                nodes(end) = [];
                askers(end) = [];
                at_home = at_home && ~isempty(nodes);
                if ~at_home
                    places = queries(asking, :);
                    gaps = max(max(tree.lows(node, :) - places, places - tree.highs(node, :)), 0);
                    asking = asking(sum(gaps .* gaps, 2) < least(asking) * stretch & homes(asking) ~= node);
                end
                if isempty(asking)
                    continue
                elseif tree.children(node) > 0
                    nodes = [nodes(:); tree.children(node) + [0; 1]];
                    askers = [askers(:); {asking; asking}];
                    continue
                end
                members = tree.members{node};
                step = ceil(2^16 / numel(members));
                for start = 1:step:numel(asking)
                    part = asking(start:min(start + step - 1, end));
                    [found, best, second] = scan(points(members, :), queries(part, :), nargout > 2);
                    next(part) = min(min(next(part), second), max(least(part), best));
                    better = best < least(part);
                    indices(part(better)) = members(found(better));
                    least(part(better)) = best(better);
                end
            end
        end

        function means = mean_distances(kernel, points, first, second)
            %MEAN_DISTANCES The kernels of MEAN_DISTANCES in plain MATLAB, a block of frames at a time.

            frames = size(first, 3);
            means = zeros(frames, 1);
            searches = strcmp(kernel, 'mean_nearest');
            step = ceil(2^16 / size(points, 1));
            if searches
                % A repeated point would tie with itself, and put every search in doubt.
                distinct = unique(points, 'rows');
                step = ceil(2^18 / size(points, 1));
            end
            for start = 1:step:frames
                part = start:min(start + step - 1, frames);
                if searches
                    squares = nearest_squares(points, distinct, first(:, :, part), second(:, :, part));
                else
                    [x, y, z] = posed(points, first(:, :, part) - second(:, :, part));
                    squares = x .* x + y .* y + z .* z;
                end
                % Measured from the first, equal values have exactly their own mean in any order of
                % summing. So a pure shift by a threshold's length falls on the same side of it everywhere.
                distances = sqrt(squares);
                means(part) = distances(1, :) + sum(distances - distances(1, :), 1) / size(points, 1);
            end
        end

        function tree = kd_tree(points, leaf_size)
            %KD_TREE Halve N x 3 POINTS along their longest side until at most LEAF_SIZE are left.
            %   TREE has a row for each node, the root first: lows and highs (its box), children (the
            %   first of two consecutive nodes, or 0 for a leaf), axes and cuts (where it is halved), and
            %   members (a leaf's rows of POINTS).

            most = 4 * ceil(size(points, 1) / leaf_size);
            members = cell(most, 1);
            [lows, highs] = deal(zeros(most, 3));
            [children, sides, cuts] = deal(zeros(most, 1));
            members{1} = (1:size(points, 1))';
            count = 1;
            node = 0;
            while node < count
                node = node + 1;
                own = points(members{node}, :);
                lows(node, :) = min(own, [], 1);
                highs(node, :) = max(own, [], 1);
                if size(own, 1) > leaf_size
                    [~, sides(node)] = max(highs(node, :) - lows(node, :));
                    [values, order] = sort(own(:, sides(node)));
                    half = floor(numel(order) / 2);
                    cuts(node) = values(half);
                    children(node) = count + 1;
                    members{count + 1} = members{node}(order(1:half));
                    members{count + 2} = members{node}(order(half + 1:end));
                    members{node} = [];
                    count = count + 2;
                end
            end
            used = 1:count;
            tree = struct('lows', lows(used, :), 'highs', highs(used, :), 'children', children(used), ...
                          'axes', sides(used), 'cuts', cuts(used), 'members', {members(used)});
        end

    end
end

function homes = home_leaves(tree, queries)
    count = size(queries, 1);
    homes = ones(count, 1);
    moving = find(tree.children(homes) > 0);
    while ~isempty(moving)
        nodes = homes(moving);
        beyond = queries(moving + count * (tree.axes(nodes) - 1)) > tree.cuts(nodes);
        homes(moving) = tree.children(nodes) + beyond(:);
        moving = moving(tree.children(homes(moving)) > 0);
    end
end

function [found, best, second] = scan(points, queries, wants_second)
    squares = (queries(:, 1) - points(:, 1)').^2 + (queries(:, 2) - points(:, 2)').^2 + ...
              (queries(:, 3) - points(:, 3)').^2;
    [best, found] = min(squares, [], 2);
    second = inf;
    if wants_second
        squares((1:numel(best))' + numel(best) * (found - 1)) = inf;
        second = min(squares, [], 2);
    end
end

function squares = nearest_squares(points, distinct, searched, asking)
    [x, y, z] = posed(points, asking);
    squares = zeros(size(x));
    doubtful = true(size(x));
    [inverses, strain] = inverted(searched(:, 1:3, :));
    % Past this, so many neighbours are in doubt that the camera's frame costs less.
    rigid = find(strain <= 1e-4);
    if ~isempty(rigid)
        poses = searched(:, :, rigid);
        shifts = reshape(poses(:, 4, :), 3, []);
        offsets = {x(:, rigid) - shifts(1, :), y(:, rigid) - shifts(2, :), ...
                   z(:, rigid) - shifts(3, :)};
        [u, v, w] = turned(inverses(:, :, rigid), offsets{:});
        stretch = (1 + strain(rigid)) ./ (1 - strain(rigid));
        [indices, least, next] = twinbench.kernels.portable.nearest(distinct, ...
                                                                    [u(:), v(:), w(:)], ...
                                                                    max(stretch));
        doubtful(:, rigid) = reshape(next, size(u)) < reshape(least, size(u)) .* stretch;
        neighbours = arrayfun(@(axis) reshape(distinct(indices, axis), size(u)), 1:3, ...
                              'UniformOutput', false);
        [u, v, w] = turned(poses, neighbours{:});
        squares(:, rigid) = (u + shifts(1, :) - x(:, rigid)).^2 + ...
                            (v + shifts(2, :) - y(:, rigid)).^2 + ...
                            (w + shifts(3, :) - z(:, rigid)).^2;
    end
    for frame = find(any(doubtful, 1))
        asked = doubtful(:, frame);
        [u, v, w] = posed(distinct, searched(:, :, frame));
        queries = [x(asked, frame), y(asked, frame), z(asked, frame)];
        [~, squares(asked, frame)] = twinbench.kernels.portable.nearest([u, v, w], queries);
    end
end

function [inverses, strain] = inverted(rotations)
    % STRAIN is the norm of R'R - I, which bounds how far R changes a squared length.
    a = rotations(:, 1, :);
    b = rotations(:, 2, :);
    c = rotations(:, 3, :);
    adjugate = [cross(b, c, 1), cross(c, a, 1), cross(a, b, 1)];
    inverses = permute(adjugate, [2, 1, 3]) ./ sum(a .* adjugate(:, 1, :), 1);
    strain = sum((sum(rotations.^2, 1) - 1).^2, 2) + ...
             2 * sum(sum([a .* b, b .* c, c .* a], 1).^2, 2);
    strain = reshape(sqrt(strain), 1, []);
end

function [x, y, z] = posed(points, poses)
    % Each output is N x F.
    points(:, 4) = 1;
    x = points * reshape(poses(1, :, :), 4, []);
    y = points * reshape(poses(2, :, :), 4, []);
    z = points * reshape(poses(3, :, :), 4, []);
end

function [u, v, w] = turned(matrices, x, y, z)
    % Each column of the N x F coordinates by its own frame's matrix.
    m = reshape(matrices(:, 1:3, :), 9, []);
    u = m(1, :) .* x + m(4, :) .* y + m(7, :) .* z;
    v = m(2, :) .* x + m(5, :) .* y + m(8, :) .* z;
    w = m(3, :) .* x + m(6, :) .* y + m(9, :) .* z;
end
