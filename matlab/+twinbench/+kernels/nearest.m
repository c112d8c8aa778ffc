function [indices, distances] = nearest(points, queries, pairs)
    %NEAREST Each query's nearest of the N x 3 POINTS, on the back end that the PAIRS choose.

    choice = twinbench.kernels.choose('distances', pairs);
    originals = (1:size(points, 1))';
    if may_have_a_heap(points)
        [points, originals] = unique(points, 'rows');
    end
    count = size(queries, 1);
    indices = zeros(count, 1);
    distances = zeros(count, 1);
    % Ctrl-C is heard between slices. Each builds the tree anew, so it is never small beside it.
    step = max(2^20, size(points, 1));
    if strcmp(choice.backend, 'cuda')
        step = ceil(2^35 / size(points, 1));
    end
    for start = 1:step:count
        part = start:min(start + step - 1, count);
        if isempty(choice.mex)
            [indices(part), squares] = twinbench.kernels.portable_nearest(points, queries(part, :));
            distances(part) = sqrt(squares);
        else
            [indices(part), distances(part)] = choice.mex('nearest', points', ...
                                                          queries(part, :)', choice.threads);
        end
    end
    indices = reshape(originals(indices), [], 1);
end

function answer = may_have_a_heap(points)
    % Looks cheaply for many copies of a point, such as a depth map's holes at the origin. No tree
    % can tell copies apart, so a query near them would be compared with every one.
    heap = 256;
    keys = sort(points(:, 1) + exp(1) * points(:, 2) + pi * points(:, 3));
    answer = any(keys(1 + heap:end) == keys(1:end - heap));
end
