function maps = composed(outer, inner)
    %COMPOSED The maps that apply INNER, then OUTER.
    %   A map is 3 x 4, with its 12 numbers by rows along the third dimension. The first two
    %   dimensions expand against each other.

    k = [1:4, 1:4, 1:4];
    row = [1, 1, 1, 1, 5, 5, 5, 5, 9, 9, 9, 9];
    maps = outer(:, :, row) .* inner(:, :, k) + outer(:, :, row + 1) .* inner(:, :, k + 4) + ...
        outer(:, :, row + 2) .* inner(:, :, k + 8);
    maps(:, :, 4:4:12) = maps(:, :, 4:4:12) + outer(:, :, 4:4:12);
end
