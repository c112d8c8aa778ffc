function errors = symmetric_errors(points, poses, rest)
    %SYMMETRIC_ERRORS MSSD, or MSPD if the cell POSES has a camera after pred and gt.
    %   REST is a cell of name-value pairs, which the symmetries may precede.

    points = twinbench.pose.internal.checked_points(points, 'points', 3, 1);
    [first, second, usable] = twinbench.pose.internal.pose_maps(poses{:});
    symmetries = eye(3, 4);
    if ~isempty(rest) && isnumeric(rest{1})
        if ~isequal(size(rest{1}), [0, 0])
            [symmetries, finite] = twinbench.pose.internal.checked_poses(rest{1}, 'symmetries');
            if isempty(finite) || ~all(finite)
                error('twinbench:pose:symmetries', 'symmetries must be one or more finite poses.');
            end
        end
        rest(1) = [];
    end
    symmetries = twinbench.kernels.as_maps(symmetries);
    errors = inf(numel(usable), 1);
    errors(usable) = twinbench.kernels.least_deviation(points, first, second, symmetries, ...
                                                       numel(poses) > 2, rest);
end
