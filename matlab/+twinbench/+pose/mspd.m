function errors = mspd(points, pred, gt, camera, varargin)
    %MSPD The largest distance between a model point's two projections, at the best symmetry.
    %   ERRORS = twinbench.pose.mspd(POINTS, PRED, GT, CAMERA, SYMMETRIES) is F x 1, in pixels.
    %   CAMERA is the intrinsic matrix K: 3 x 3, or 3 x 3 x F with one for each pair of poses. The
    %   other arguments and the options are those of twinbench.pose.mssd.
    %
    %   See also twinbench.pose.mssd, twinbench.pose.projection_error.

    errors = twinbench.kit.pose_errors.mspd(points, pred, gt, camera, varargin{:});
end
