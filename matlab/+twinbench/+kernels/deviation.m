classdef deviation
    %DEVIATION The largest deviation of a model's points between two maps.

    methods (Static)

        function deviations = least_deviation(points, first, second, symmetries, projects, pairs)
            %LEAST_DEVIATION Each frame's least, over the symmetries S, of max |first(x) - second(S x)|.
            %   POINTS is N x 3, and the maps are as AS_MAPS gives them, all finite. With PROJECTS, each
            %   place is first divided by its third coordinate. The portable code rounds as
            %   shared/native/deviation.hpp does, which also explains the search.

            choice = twinbench.kernels.backends.choose('deviation', pairs);
            frames = size(first, 1);
            step = ceil(2^(16 + 6 * ~isempty(choice.mex)) / (size(points, 1) + size(symmetries, 1)));
            deviations = zeros(frames, 1);
            flat = @(maps) reshape(maps, [], 12)';
            for start = 1:step:frames
                part = start:min(start + step - 1, frames);
                if isempty(choice.mex)
                    deviations(part) = portable(points, first(part, :, :), second(part, :, :), ...
                                                permute(symmetries, [2, 1, 3]), projects);
                else
                    deviations(part) = choice.mex(points', flat(first(part, :, :)), ...
                                                  flat(second(part, :, :)), flat(symmetries), ...
                                                  double(projects), choice.threads);
                end
            end
        end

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

        function squares = squared_gaps(first, second)
            %SQUARED_GAPS The squared distances between two results of PLACED; Inf where undefined.

            squares = 0;
            for k = 1:numel(first)
                gap = first{k} - second{k};
                squares = squares + gap .* gap;
            end
            squares(isnan(squares)) = Inf;
        end

        function maps = as_maps(poses)
            %AS_MAPS Poses of 3 x 4 x F as F x 1 x 12, for COMPOSED and PLACED.

            maps = reshape(permute(poses, [3, 2, 1]), size(poses, 3), 1, 12);
        end

    end
end

function least = portable(points, first, second, symmetries, projects)
    [x, y, z] = deal(points(:, 1), points(:, 2), points(:, 3));
    frames = size(first, 1);
    maps = twinbench.kernels.deviation.composed(second, symmetries);
    listed = reshape(maps, [], 1, 12);
    fixed = twinbench.kernels.deviation.placed(first, x', y', z', projects);
    least = inf(frames, 1);
    bounds = zeros(frames, size(maps, 2));
    active = (1:frames)';
    while ~isempty(active)
        [~, chosen] = min(bounds(active, :), [], 2);
        chosen = active + frames * (chosen - 1);
        moved = twinbench.kernels.deviation.placed(listed(chosen, :, :), x', y', z', projects);
        kept = cellfun(@(values) values(active, :), fixed, 'UniformOutput', false);
        [largest, witness] = max(twinbench.kernels.deviation.squared_gaps(kept, moved), [], 2);
        least(active) = min(least(active), largest);
        bounds(chosen) = Inf;
        point = {x(witness), y(witness), z(witness), projects};
        kept = twinbench.kernels.deviation.placed(first(active, :, :), point{:});
        moved = twinbench.kernels.deviation.placed(maps(active, :, :), point{:});
        bounds(active, :) = max(bounds(active, :), twinbench.kernels.deviation.squared_gaps(kept, moved));
        active = active(min(bounds(active, :), [], 2) < least(active), 1);
    end
    least = sqrt(least);
end
