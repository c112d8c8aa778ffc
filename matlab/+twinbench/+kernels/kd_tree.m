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
