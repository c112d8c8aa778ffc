function distance = diameter(points)
    %DIAMETER The largest distance between two points, exactly.
    %   DISTANCE = twinbench.pose.diameter(POINTS) for N x 3 or N x 2 POINTS, in their unit.
    %
    %   See also twinbench.pose.add.

    distance = twinbench.kit.poses.diameter(points);
end
