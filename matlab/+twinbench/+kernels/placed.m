function place = placed(maps, x, y, z, projects)
    %PLACED A cell of the coordinates of points under MAPS, which are as in COMPOSED.
    %   With PROJECTS, there are two, divided by the third.

    place = cell(1, 3);
    for k = 1:3
        place{k} = maps(:, :, 4 * k - 3) .* x + maps(:, :, 4 * k - 2) .* y + ...
            maps(:, :, 4 * k - 1) .* z + maps(:, :, 4 * k);
    end
    if projects
        place = {place{1} ./ place{3}, place{2} ./ place{3}};
    end
end
