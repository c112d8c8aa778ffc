function errors = projection_error(points, pred, gt, camera)
    %PROJECTION_ERROR The mean distance between each model point's two projections.
    %   ERRORS = twinbench.pose.projection_error(POINTS, PRED, GT, CAMERA) is F x 1, in pixels. The
    %   arguments are those of twinbench.pose.mspd.
    %
    %   See also twinbench.pose.mspd, twinbench.pose.add.

    points = twinbench.kit.poses.as_points(points, 'points', 3, 1)';
    [first, second, usable] = twinbench.kit.poses.pose_maps(pred, gt, camera);
    projected = @(maps) twinbench.kernels.deviation.placed(maps, points(1, :), points(2, :), points(3, :), ...
                                                           true);
    frames = find(usable);
    errors = inf(numel(usable), 1);
    for part = twinbench.core.groups.batches(repmat(size(points, 2), size(frames)), 2^16)
        squares = twinbench.kernels.deviation.squared_gaps(projected(first(part{1}, :, :)), ...
                                                           projected(second(part{1}, :, :)));
        errors(frames(part{1})) = mean(sqrt(squares), 2);
    end
end
