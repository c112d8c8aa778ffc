function errors = add(points, pred, gt, varargin)
    %ADD The mean distance between each model point's predicted and true place.
    %   ERRORS = twinbench.pose.add(POINTS, PRED, GT) takes a model of N x 3 POINTS and poses
    %   [R, t] from model to camera, as 3 x 4 x F or 4 x 4 x F. A single pose is paired with every
    %   pose on the other side. R is used as given. ERRORS is F x 1, in the unit of the points and
    %   translations, and Inf where either pose is not finite.
    %
    %   ERRORS = twinbench.pose.add(..., NAME, VALUE) sets 'backend' ('auto', 'portable', 'native'
    %   or 'cuda'; by default TWINBENCH_BACKEND, else 'auto') or 'threads' (the most to use; by
    %   default one for each core).
    %
    %   See also twinbench.pose.adds, twinbench.pose.diameter.

    errors = twinbench.kit.poses.add(points, pred, gt, varargin{:});
end
