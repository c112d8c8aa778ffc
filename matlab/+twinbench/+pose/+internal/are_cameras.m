function sound = are_cameras(cameras)
    %ARE_CAMERAS Mark the matrices, each a row of 9 numbers by rows, that can be intrinsics.

    sound = all(abs(cameras) <= 1e70, 2) & all(abs(cameras(:, 7:9) - [0, 0, 1]) <= 1e-6, 2) & ...
        all(cameras(:, [1, 5]) ~= 0, 2);
end
