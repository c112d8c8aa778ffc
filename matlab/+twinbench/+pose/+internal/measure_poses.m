function errors = measure_poses(kernel, points, pred, gt, pairs)
    %MEASURE_POSES Check the arguments of ADD or ADD-S, and run KERNEL on the finite poses.

    points = twinbench.pose.internal.checked_points(points, 'points', 3, 1);
    [pred, pred_usable] = checked_poses(pred, 'pred');
    [gt, gt_usable] = checked_poses(gt, 'gt');
    counts = [numel(pred_usable), numel(gt_usable)];
    if counts(1) ~= counts(2) && ~any(counts == 1)
        error('twinbench:pose:count', 'pred has %d poses and gt has %d. Give one for each.', ...
              counts);
    end
    usable = pred_usable & gt_usable;
    frames = find(usable);
    errors = inf(numel(usable), 1);
    errors(frames) = twinbench.kernels.mean_distances(kernel, points, ...
                                                      pred(:, :, min(frames, counts(1))), ...
                                                      gt(:, :, min(frames, counts(2))), pairs);
end

function [poses, usable] = checked_poses(poses, name)
    if ~isnumeric(poses) || ~isreal(poses)
        error('twinbench:pose:poses', '%s must be an array of real numbers.', name);
    end
    if ndims(poses) > 3 || ~any(size(poses, 1) == [3, 4]) || size(poses, 2) ~= 4
        error('twinbench:pose:poses', '%s must be 3 x 4 x F or 4 x 4 x F, not %s.', ...
              name, mat2str(size(poses)));
    end
    poses = full(double(poses));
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
