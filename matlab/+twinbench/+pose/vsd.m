function errors = vsd(points, faces, pred, gt, camera, depth, diameter, varargin)
    %VSD The share of an object's visible surface on which two poses disagree.
    %   ERRORS = twinbench.pose.vsd(POINTS, FACES, PRED, GT, CAMERA, DEPTH, DIAMETER) takes a mesh
    %   of N x 3 POINTS and M x 3 FACES (rows of POINTS, from 1), and poses in one image as
    %   twinbench.pose.add does. CAMERA is that image's 3 x 3 matrix K, whose skew is ignored. DEPTH
    %   is its H x W depth in the unit of the points, with 0 where it is unknown. ERRORS is F x T,
    %   from 0 to 1, and Inf where either pose is not finite.
    %
    %   ERRORS = twinbench.pose.vsd(..., NAME, VALUE) sets 'delta' (how far a surface may lie behind
    %   DEPTH and be visible; by default BOP's 15 mm), 'taus' (T tolerances as shares of DIAMETER;
    %   by default 0.05, 0.1, ..., 0.5), 'backend' or 'threads'.
    %
    %   See also twinbench.pose.mssd, twinbench.pose.add.

    errors = twinbench.kit.pose_errors.vsd(points, faces, pred, gt, camera, depth, diameter, varargin{:});
end
