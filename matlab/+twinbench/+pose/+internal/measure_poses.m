function errors = measure_poses(kernel, points, pred, gt, pairs)
    %MEASURE_POSES Check the arguments of ADD or ADD-S, and run KERNEL on the finite poses.

    points = twinbench.pose.internal.checked_points(points, 'points', 3, 1);
    [pred, gt, usable] = twinbench.pose.internal.paired_poses(pred, gt);
    errors = inf(numel(usable), 1);
    errors(usable) = twinbench.kernels.mean_distances(kernel, points, pred, gt, pairs);
end
