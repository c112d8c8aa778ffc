function maps = as_maps(poses)
    %AS_MAPS Poses of 3 x 4 x F as F x 1 x 12, for COMPOSED and PLACED.

    maps = reshape(permute(poses, [3, 2, 1]), size(poses, 3), 1, 12);
end
