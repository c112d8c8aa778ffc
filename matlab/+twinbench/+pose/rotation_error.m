function errors = rotation_error(pred, gt)
    %ROTATION_ERROR The angle between the rotations of two poses, in degrees.
    %   ERRORS = twinbench.pose.rotation_error(PRED, GT) takes poses as twinbench.pose.add does,
    %   or their rotations alone as 3 x 3 x F, and is F x 1. The true R is inverted, not transposed,
    %   since labelled rotations are seldom orthonormal.
    %
    %   See also twinbench.pose.translation_error.

    errors = twinbench.kit.pose_errors.rotation_error(pred, gt);
end
