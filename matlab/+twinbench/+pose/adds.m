function errors = adds(points, pred, gt, varargin)
    %ADDS ADD-S: the mean distance from each true point to the nearest predicted point.
    %   ERRORS = twinbench.pose.adds(POINTS, PRED, GT) takes N x 3 POINTS and poses as 3 x 4 x F or
    %   4 x 4 x F, and gives F x 1 errors. The arguments and the options 'backend' and 'threads'
    %   are those of twinbench.pose.add. The search is exact on every back end, whether or not R
    %   is orthonormal.
    %
    %   See also twinbench.pose.add, twinbench.pose.nearest.

    errors = twinbench.kit.poses.adds(points, pred, gt, varargin{:});
end
