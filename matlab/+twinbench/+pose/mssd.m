function errors = mssd(points, pred, gt, varargin)
    %MSSD The largest distance between a model point's two places, at the best symmetry.
    %   ERRORS = twinbench.pose.mssd(POINTS, PRED, GT, SYMMETRIES) takes N x 3 POINTS, and poses as
    %   3 x 4 x F or 4 x 4 x F. SYMMETRIES are S such poses, the identity included; if they are left
    %   out there is no other. ERRORS is F x 1, in the unit of the points. The arguments and the
    %   options 'backend' and 'threads' are otherwise those of twinbench.pose.add.
    %
    %   See also twinbench.pose.symmetries, twinbench.pose.mspd, twinbench.pose.add.

    errors = twinbench.kit.pose_errors.mssd(points, pred, gt, varargin{:});
end
