classdef distances
    %DISTANCES Distances between point sets, on whichever back end the options choose.

    methods (Static)

        function [indices, distances] = nearest(points, queries, pairs)
            %NEAREST Each query's nearest of the N x 3 POINTS, on the back end that the PAIRS choose.

            choice = twinbench.kernels.backends.choose('distances', pairs);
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
                    [indices(part), squares] = twinbench.kernels.portable.nearest(points, queries(part, :));
                    distances(part) = sqrt(squares);
                else
                    [indices(part), distances(part)] = choice.mex('nearest', points', ...
                                                                  queries(part, :)', choice.threads);
                end
            end
            indices = reshape(originals(indices), [], 1);
        end

        function means = mean_distances(kernel, points, first, second, pairs)
            %MEAN_DISTANCES A mean distance for each frame, on the back end that the PAIRS choose.
            %   POINTS is N x 3 and the poses are 3 x 4 x F, all finite. KERNEL 'mean_paired' measures
            %   between a point's places under the two poses, and 'mean_nearest' from each point under
            %   SECOND to the nearest under FIRST.

            count = size(points, 1);
            frames = size(first, 3);
            searches = strcmp(kernel, 'mean_nearest');
            % The GPU compares all pairs and is slow to start, so auto keeps it for many frames of a model
            % that is too small for a tree to save much.
            repays_gpu = searches && count <= 2^14 && count * frames >= 2^27;
            choice = twinbench.kernels.backends.choose('distances', pairs, repays_gpu);
            if isempty(choice.mex)
                means = twinbench.kernels.portable.mean_distances(kernel, points, first, second);
                return
            end

            % Ctrl-C is heard between slices, which take about a tenth of a second.
            step = ceil(2^22 / count) * min(choice.threads, twinbench.kernels.backends.core_count());
            if searches && strcmp(choice.backend, 'cuda')
                step = ceil(min(2^35 / count^2, 2^24 / count));
            end
            means = zeros(frames, 1);
            for start = 1:step:frames
                part = start:min(start + step - 1, frames);
                means(part) = choice.mex(kernel, points', permute(first(:, :, part), [2, 1, 3]), ...
                                         permute(second(:, :, part), [2, 1, 3]), choice.threads);
            end
        end

    end
end

function answer = may_have_a_heap(points)
    % Looks cheaply for many copies of a point, such as a depth map's holes at the origin. No tree
    % can tell copies apart, so a query near them would be compared with every one.
    heap = 256;
    keys = sort(points(:, 1) + exp(1) * points(:, 2) + pi * points(:, 3));
    answer = any(keys(1 + heap:end) == keys(1:end - heap));
end
