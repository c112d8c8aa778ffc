function means = portable_means(kernel, points, first, second)
    %PORTABLE_MEANS The kernels of MEAN_DISTANCES in plain MATLAB, a block of frames at a time.

    frames = size(first, 3);
    means = zeros(frames, 1);
    searches = strcmp(kernel, 'mean_nearest');
    step = ceil(2^16 / size(points, 1));
    if searches
        % A repeated point would tie with itself, and put every search in doubt.
        distinct = unique(points, 'rows');
        step = ceil(2^18 / size(points, 1));
    end
    for start = 1:step:frames
        part = start:min(start + step - 1, frames);
        if searches
            squares = nearest_squares(points, distinct, first(:, :, part), second(:, :, part));
        else
            [x, y, z] = posed(points, first(:, :, part) - second(:, :, part));
            squares = x .* x + y .* y + z .* z;
        end
        % Measured from the first, equal values have exactly their own mean in any order of
        % summing. So a pure shift by a threshold's length falls on the same side of it everywhere.
        distances = sqrt(squares);
        means(part) = distances(1, :) + sum(distances - distances(1, :), 1) / size(points, 1);
    end
end

function squares = nearest_squares(points, distinct, searched, asking)
    [x, y, z] = posed(points, asking);
    squares = zeros(size(x));
    doubtful = true(size(x));
    [inverses, strain] = inverted(searched(:, 1:3, :));
    % Past this, so many neighbours are in doubt that the camera's frame costs less.
    rigid = find(strain <= 1e-4);
    if ~isempty(rigid)
        poses = searched(:, :, rigid);
        shifts = reshape(poses(:, 4, :), 3, []);
        offsets = {x(:, rigid) - shifts(1, :), y(:, rigid) - shifts(2, :), ...
                   z(:, rigid) - shifts(3, :)};
        [u, v, w] = turned(inverses(:, :, rigid), offsets{:});
        stretch = (1 + strain(rigid)) ./ (1 - strain(rigid));
        [indices, least, next] = twinbench.kernels.portable_nearest(distinct, ...
                                                                    [u(:), v(:), w(:)], ...
                                                                    max(stretch));
        doubtful(:, rigid) = reshape(next, size(u)) < reshape(least, size(u)) .* stretch;
        neighbours = arrayfun(@(axis) reshape(distinct(indices, axis), size(u)), 1:3, ...
                              'UniformOutput', false);
        [u, v, w] = turned(poses, neighbours{:});
        squares(:, rigid) = (u + shifts(1, :) - x(:, rigid)).^2 + ...
                            (v + shifts(2, :) - y(:, rigid)).^2 + ...
                            (w + shifts(3, :) - z(:, rigid)).^2;
    end
    for frame = find(any(doubtful, 1))
        asked = doubtful(:, frame);
        [u, v, w] = posed(distinct, searched(:, :, frame));
        queries = [x(asked, frame), y(asked, frame), z(asked, frame)];
        [~, squares(asked, frame)] = twinbench.kernels.portable_nearest([u, v, w], queries);
    end
end

function [inverses, strain] = inverted(rotations)
    % STRAIN is the norm of R'R - I, which bounds how far R changes a squared length.
    a = rotations(:, 1, :);
    b = rotations(:, 2, :);
    c = rotations(:, 3, :);
    adjugate = [cross(b, c, 1), cross(c, a, 1), cross(a, b, 1)];
    inverses = permute(adjugate, [2, 1, 3]) ./ sum(a .* adjugate(:, 1, :), 1);
    strain = sum((sum(rotations.^2, 1) - 1).^2, 2) + ...
             2 * sum(sum([a .* b, b .* c, c .* a], 1).^2, 2);
    strain = reshape(sqrt(strain), 1, []);
end

function [x, y, z] = posed(points, poses)
    % Each output is N x F.
    points(:, 4) = 1;
    x = points * reshape(poses(1, :, :), 4, []);
    y = points * reshape(poses(2, :, :), 4, []);
    z = points * reshape(poses(3, :, :), 4, []);
end

function [u, v, w] = turned(matrices, x, y, z)
    % Each column of the N x F coordinates by its own frame's matrix.
    m = reshape(matrices(:, 1:3, :), 9, []);
    u = m(1, :) .* x + m(4, :) .* y + m(7, :) .* z;
    v = m(2, :) .* x + m(5, :) .* y + m(8, :) .* z;
    w = m(3, :) .* x + m(6, :) .* y + m(9, :) .* z;
end
