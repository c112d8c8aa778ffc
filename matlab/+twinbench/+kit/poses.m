classdef poses
    %POSES Check points and poses, and measure ADD and ADD-S.

    methods (Static)

        function [pred, gt, usable] = paired_poses(pred, gt)
            %PAIRED_POSES The pairs in which both poses are finite, as 3 x 4 x n each, and their marks.

            [pred, pred_usable] = twinbench.kit.poses.as_poses(pred, 'pred');
            [gt, gt_usable] = twinbench.kit.poses.as_poses(gt, 'gt');
            counts = [numel(pred_usable), numel(gt_usable)];
            if counts(1) ~= counts(2) && ~any(counts == 1)
                error('twinbench:pose:count', 'pred has %d poses and gt has %d. Give one for each.', ...
                      counts(1), counts(2));
            end
            usable = pred_usable & gt_usable;
            frames = find(usable);
            pred = pred(:, :, min(frames, counts(1)));
            gt = gt(:, :, min(frames, counts(2)));
        end

        function points = as_points(value, name, widths, least)
            %AS_POINTS At least LEAST points with one of WIDTHS columns, as N x 3 doubles.

            if ~isnumeric(value) || ~isreal(value)
                error('twinbench:pose:points', '%s must be a matrix of real numbers.', name);
            end
            if ~ismatrix(value) || ~any(size(value, 2) == widths) || size(value, 1) < least
                wanted = strjoin(arrayfun(@(width) sprintf('N x %d', width), widths, ...
                                          'UniformOutput', false), ' or ');
                error('twinbench:pose:points', '%s must be %s%s, a row for each point, not %s.', ...
                      name, wanted, repmat(' with N >= 1', 1, least), mat2str(size(value)));
            end
            points = full(double(value));
            % Beyond this, the square of a posed coordinate could overflow.
            bad = find(~all(abs(points) <= 1e70, 2), 1);
            if ~isempty(bad)
                error('twinbench:pose:points', '%s(%d, :) is %s. Coordinates must be within +-1e70.', ...
                      name, bad, mat2str(points(bad, :)));
            end
            points = [points, zeros(size(points, 1), 3 - size(points, 2))];
        end

        function [poses, usable] = as_poses(value, name)
            %AS_POSES Poses as 3 x 4 x F doubles, and which of them are finite.

            if ~isnumeric(value) || ~isreal(value)
                error('twinbench:pose:poses', '%s must be an array of real numbers.', name);
            end
            if ndims(value) > 3 || ~any(size(value, 1) == [3, 4]) || size(value, 2) ~= 4
                error('twinbench:pose:poses', '%s must be 3 x 4 x F or 4 x 4 x F, not %s.', ...
                      name, mat2str(size(value)));
            end
            poses = full(double(value));
            usable = reshape(all(all(abs(poses) <= 1e70, 1), 2), [], 1);
            if size(poses, 1) == 4
                bad = find(usable & reshape(any(abs(poses(4, :, :) - [0, 0, 0, 1]) > 1e-6, 2), [], 1), 1);
                if ~isempty(bad)
                    error('twinbench:pose:poses', ...
                          'The last row of %s(:, :, %d) is not 0 0 0 1. Is the pose transposed?', ...
                          name, bad);
                end
                poses = poses(1:3, :, :);
            end
        end

        function errors = add(points, pred, gt, varargin)
            %ADD The mean distance between each model point's predicted and true place.
            %   The help of the public function of this name gives the arguments, as for the next three.

            errors = errors_by('mean_paired', points, pred, gt, varargin);
        end

        function errors = adds(points, pred, gt, varargin)
            %ADDS ADD-S: the mean distance from each true point to the nearest predicted point.

            errors = errors_by('mean_nearest', points, pred, gt, varargin);
        end

        function distance = diameter(points)
            %DIAMETER The largest distance between two points, exactly.

            points = twinbench.kit.poses.as_points(points, 'points', [2, 3], 1);
            distance = twinbench.kernels.farthest.largest_distance(points);
        end

        function [indices, distances] = nearest(points, queries, varargin)
            %NEAREST The exact nearest point to each query.

            width = size(points, 2);
            points = twinbench.kit.poses.as_points(points, 'points', [2, 3], 1);
            queries = twinbench.kit.poses.as_points(queries, 'queries', width, 0);
            [indices, distances] = twinbench.kernels.distances.nearest(points, queries, varargin);
        end

        function pages = as_pages(poses)
            %AS_PAGES Poses with their twelve numbers in a row, as 3-by-4-by-n.

            pages = permute(reshape(poses', 4, 3, []), [2 1 3]);
        end

    end
end

function errors = errors_by(kernel, points, pred, gt, pairs)
    points = twinbench.kit.poses.as_points(points, 'points', 3, 1);
    [pred, gt, usable] = twinbench.kit.poses.paired_poses(pred, gt);
    errors = inf(numel(usable), 1);
    errors(usable) = twinbench.kernels.distances.mean_distances(kernel, points, pred, gt, pairs);
end
