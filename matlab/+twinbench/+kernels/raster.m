classdef raster
    %RASTER Depth images of a triangle mesh.

    methods (Static)

        function depth = render_depth(points, faces, poses, cameras, windows, choice)
            %RENDER_DEPTH Draw a mesh in each pose, and return the windows' pixels end to end, row by row.
            %   POSES has rows of 12 numbers, CAMERAS of fx, fy, cx and cy, and WINDOWS of left, top (both
            %   from 0), width and height. A pixel holds the Z of the nearest face at its centre, or 0. A
            %   face with a corner at Z <= 0 is left out. CHOICE is that of the kernel raster. The portable
            %   code rounds as shared/native/raster.hpp does.

            if ~isempty(choice.mex)
                depth = choice.mex(points', int64(faces' - 1), poses', cameras', windows', choice.threads);
                return
            end
            depth = cell(size(poses, 1), 1);
            for k = 1:numel(depth)
                pose = reshape(poses(k, :), 1, 1, 12);
                depth{k} = draw(points, faces, pose, cameras(k, :), windows(k, :));
            end
            depth = vertcat(zeros(0, 1), depth{:});
            depth(isinf(depth)) = 0;
        end

    end
end

function depth = draw(points, faces, pose, camera, window)
    place = twinbench.kernels.deviation.placed(pose, points(:, 1), points(:, 2), points(:, 3), false);
    z = place{3};
    u = camera(1) * place{1} ./ z + camera(3);
    v = camera(2) * place{2} ./ z + camera(4);
    at = @(values, corners) reshape(values(corners), size(corners));
    faces = faces(all(at(z > 0 & isfinite(u) & isfinite(v), faces), 2), :);
    [u, v, nearness] = deal(at(u, faces), at(v, faces), 1 ./ at(z, faces));
    [left, widths] = span(u, window(1), window(3));
    [top, heights] = span(v, window(2), window(4));
    sizes = widths .* heights;

    depth = inf(window(3) * window(4), 1);
    for part = twinbench.core.groups.batches(sizes, 2^17)
        [face, sample] = twinbench.core.groups.expand(zeros(size(part{1})), sizes(part{1}));
        face = face + part{1}(1) - 1;
        down = floor(sample ./ widths(face, 1));
        row = top(face, 1) + down;
        column = left(face, 1) + sample - down .* widths(face, 1);
        du = u(face, :) - (column + 0.5);
        dv = v(face, :) - (row + 0.5);
        weights = du(:, [2, 3, 1]) .* dv(:, [3, 1, 2]) - du(:, [3, 1, 2]) .* dv(:, [2, 3, 1]);
        found = sum(weights, 2) ./ sum(weights .* nearness(face, :), 2);
        inside = (all(weights >= 0, 2) | all(weights <= 0, 2)) & found > 0;
        pixel = (row(inside, 1) - window(2)) * window(3) + column(inside, 1) - window(1) + 1;
        % Of several values for one pixel, an assignment keeps the last.
        [found, order] = sort(min(found(inside, 1), depth(pixel, 1)), 'descend');
        depth(pixel(order)) = found;
    end
end

function [first, count] = span(coordinates, start, extent)
    % The first pixel, and the number of pixels, whose centres each face may cover.
    first = min(max(ceil(min(coordinates, [], 2) - 0.5), start), start + extent);
    count = min(max(floor(max(coordinates, [], 2) - 0.5) + 1, first), start + extent) - first;
end
