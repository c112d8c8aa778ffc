function deviations = least_deviation(points, first, second, symmetries, projects, pairs)
    %LEAST_DEVIATION Each frame's least, over the symmetries S, of max |first(x) - second(S x)|.
    %   POINTS is N x 3, and the maps are as AS_MAPS gives them, all finite. With PROJECTS, each
    %   place is first divided by its third coordinate. The portable code rounds as
    %   shared/native/deviation.hpp does, which also explains the search.

    choice = twinbench.kernels.choose('deviation', pairs);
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

function least = portable(points, first, second, symmetries, projects)
    [x, y, z] = deal(points(:, 1), points(:, 2), points(:, 3));
    frames = size(first, 1);
    maps = twinbench.kernels.composed(second, symmetries);
    listed = reshape(maps, [], 1, 12);
    fixed = twinbench.kernels.placed(first, x', y', z', projects);
    least = inf(frames, 1);
    bounds = zeros(frames, size(maps, 2));
    active = (1:frames)';
    while ~isempty(active)
        [~, chosen] = min(bounds(active, :), [], 2);
        chosen = active + frames * (chosen - 1);
        moved = twinbench.kernels.placed(listed(chosen, :, :), x', y', z', projects);
        kept = cellfun(@(values) values(active, :), fixed, 'UniformOutput', false);
        [largest, witness] = max(twinbench.kernels.squared_gaps(kept, moved), [], 2);
        least(active) = min(least(active), largest);
        bounds(chosen) = Inf;
        point = {x(witness), y(witness), z(witness), projects};
        kept = twinbench.kernels.placed(first(active, :, :), point{:});
        moved = twinbench.kernels.placed(maps(active, :, :), point{:});
        bounds(active, :) = max(bounds(active, :), twinbench.kernels.squared_gaps(kept, moved));
        active = active(min(bounds(active, :), [], 2) < least(active), 1);
    end
    least = sqrt(least);
end
