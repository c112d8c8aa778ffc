function cameras = checked_cameras(camera, usable)
    %CHECKED_CAMERAS The intrinsic matrix of each USABLE pair, as a row of 9 numbers by rows.

    if ~isnumeric(camera) || ~isreal(camera) || ndims(camera) > 3 || size(camera, 1) ~= 3 || ...
       size(camera, 2) ~= 3 || ~any(size(camera, 3) == [1, numel(usable)])
        error('twinbench:pose:camera', 'camera must be 3 x 3 or 3 x 3 x %d real numbers.', ...
              numel(usable));
    end
    cameras = reshape(permute(full(double(camera)), [3, 2, 1]), [], 9);
    if ~all(twinbench.pose.internal.are_cameras(cameras))
        error('twinbench:pose:camera', ...
              'camera must be finite, with focal lengths, and end in 0 0 1. Is it transposed?');
    end
    cameras = cameras(min(find(usable), size(cameras, 1)), :);
end
