function [first, second, usable] = pose_maps(pred, gt, camera)
    %POSE_MAPS Check two sets of poses, and give the finite pairs as the kernels' maps.
    %   With a CAMERA, the maps lead on into the image.

    [pred, gt, usable] = twinbench.pose.internal.paired_poses(pred, gt);
    first = twinbench.kernels.as_maps(pred);
    second = twinbench.kernels.as_maps(gt);
    if nargin > 2
        cameras = zeros(nnz(usable), 1, 12);
        cameras(:, 1, [1:3, 5:7, 9:11]) = twinbench.pose.internal.checked_cameras(camera, usable);
        first = twinbench.kernels.composed(cameras, first);
        second = twinbench.kernels.composed(cameras, second);
    end
end
