function distance = diameter(points)
    %DIAMETER The largest distance between two points, exactly.
    %   DISTANCE = twinbench.pose.diameter(POINTS) for N x 3 or N x 2 POINTS, in their unit.
    %
    %   See also twinbench.pose.add.

    points = twinbench.kit.poses.as_points(points, 'points', [2, 3], 1);
    distance = twinbench.kernels.farthest.largest_distance(points);
end
