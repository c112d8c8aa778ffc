function errors = rotation_error(pred, gt)
    %ROTATION_ERROR The angle between the rotations of two poses, in degrees.
    %   ERRORS = twinbench.pose.rotation_error(PRED, GT) takes poses as twinbench.pose.add does,
    %   and is F x 1. The true R is inverted, not transposed, since labelled rotations are seldom
    %   orthonormal.
    %
    %   See also twinbench.pose.translation_error.

    [pred, gt, usable] = twinbench.kit.poses.paired_poses(pred, gt);
    [next, last] = deal([2, 3, 1], [3, 1, 2]);
    cofactors = gt(next, next, :) .* gt(last, last, :) - gt(next, last, :) .* gt(last, next, :);
    determinant = sum(gt(1, 1:3, :) .* cofactors(1, :, :), 2);
    traces = reshape(sum(sum(pred(:, 1:3, :) .* cofactors, 2), 1) ./ determinant, [], 1);
    degrees = acos(min(max((traces - 1) / 2, -1), 1)) * 180 / pi;
    degrees(~isfinite(traces)) = Inf;
    errors = inf(numel(usable), 1);
    errors(usable) = degrees;
end
