classdef farthest
    %FARTHEST The largest distance between two points.

    methods (Static)

        function distance = largest_distance(points)
            %LARGEST_DISTANCE The diameter of N x 3 POINTS, exactly, without comparing all pairs.

            [~, one_end] = max(sum((points - points(1, :)).^2, 2));
            [~, other_end] = max(sum((points - points(one_end, :)).^2, 2));
            best = max(sum((points - points(other_end, :)).^2, 2));

            % Only a point whose farthest corner of a box beats the best pair can have a partner in it.
            points = points(reach(points, points, min(points, [], 1), max(points, [], 1)) > best, :);
            if ~isempty(points)
                best = best_of_blocks(points, best);
            end
            distance = sqrt(best);
        end

    end
end

function best = best_of_blocks(points, best)
    block_size = 64;
    tree = twinbench.kernels.portable.kd_tree(points, block_size);
    leaves = tree.children == 0;
    blocks = tree.members(leaves);
    lows = tree.lows(leaves, :);
    highs = tree.highs(leaves, :);
    for k = 1:numel(blocks)
        box = {lows(k, :), highs(k, :)};
        block = points(blocks{k}, :)';
        partners = k - 1 + find(reach(lows(k:end, :), highs(k:end, :), box{:}) > best);
        for start = 1:block_size:numel(partners)
            others = points(vertcat(blocks{partners(start:min(start + block_size - 1, end))}), :);
            others = others(reach(others, others, box{:}) > best, :);
            squares = (others(:, 1) - block(1, :)).^2 + (others(:, 2) - block(2, :)).^2 + ...
                      (others(:, 3) - block(3, :)).^2;
            best = max([best; squares(:)]);
        end
    end
end

function squares = reach(lows, highs, low, high)
    squares = sum(max(highs - low, high - lows).^2, 2);
end
