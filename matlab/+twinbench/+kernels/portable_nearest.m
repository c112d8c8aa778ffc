function [indices, least, next] = portable_nearest(points, queries, stretch)
    %PORTABLE_NEAREST Exact nearest neighbours in plain MATLAB, for N x 3 POINTS and M x 3 QUERIES.
    %   [INDICES, LEAST] = PORTABLE_NEAREST(POINTS, QUERIES) gives rows of POINTS and squared
    %   distances. All queries go down a k-d tree together, so the loops run over nodes.
    %
    %   [..., NEXT] = PORTABLE_NEAREST(..., STRETCH) also gives the squared distance of the
    %   runner-up wherever it is below STRETCH * LEAST, and a larger value elsewhere.

    if nargin < 3
        stretch = 1;
    end
    count = size(queries, 1);
    % Few queries do not repay the interpreter's time at each node.
    leaf_size = max(32, min(2^16, ceil(2^18 / count)));
    tree = twinbench.kernels.kd_tree(points, leaf_size);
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
