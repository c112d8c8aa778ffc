function far = is_too_far(poses, object)
    %IS_TOO_FAR Mark the poses of classes that lie too far from the camera to be in metres.

    farthest_metres = 50;
    distance = sqrt(sum(poses(:, 4:4:12).^2, 2));
    far = twinbench.kit.pose_mixups.mostly(distance > farthest_metres, distance, object);
end
