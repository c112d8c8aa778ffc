function [poses, usable] = checked_poses(poses, name)
    %CHECKED_POSES Poses as 3 x 4 x F doubles, and which of them are finite.

    if ~isnumeric(poses) || ~isreal(poses)
        error('twinbench:pose:poses', '%s must be an array of real numbers.', name);
    end
    if ndims(poses) > 3 || ~any(size(poses, 1) == [3, 4]) || size(poses, 2) ~= 4
        error('twinbench:pose:poses', '%s must be 3 x 4 x F or 4 x 4 x F, not %s.', ...
              name, mat2str(size(poses)));
    end
    poses = full(double(poses));
    usable = reshape(all(all(abs(poses) <= 1e70, 1), 2), [], 1);
    if size(poses, 1) == 4
        bad = find(usable & reshape(any(abs(poses(4, :, :) - [0, 0, 0, 1]) > 1e-6, 2), [], 1), 1);
        if ~isempty(bad)
            error('twinbench:pose:poses', ...
                  'The last row of %s(:, :, %d) is not 0 0 0 1. Is the pose transposed?', ...
                  name, bad);
        end
        poses = poses(1:3, :, :);
    end
end
