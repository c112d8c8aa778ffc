function errors = projection_error(points, pred, gt, camera)
    %PROJECTION_ERROR The mean distance between each model point's two projections.
    %   ERRORS = twinbench.pose.projection_error(POINTS, PRED, GT, CAMERA) is F x 1, in pixels. The
    %   arguments are those of twinbench.pose.mspd.
    %
    %   See also twinbench.pose.mspd, twinbench.pose.add.

    errors = twinbench.kit.pose_errors.projection_error(points, pred, gt, camera);
end
