classdef pose_errors
    %POSE_ERRORS The pose errors that BOP defines, apart from ADD and ADI. They check their arguments.
    %   The help of the public function of the same name gives each one's shapes and units.

    methods (Static)

        function poses = symmetries(info, step)
            %SYMMETRIES An object's symmetries as 3 x 4 x S poses, for MSSD and MSPD.
            step = as_positive(step, 'step', false, false);
            declared = twinbench.kit.symmetries.as_declared(info, 'info');
            poses = twinbench.kit.symmetries.expanded(declared, step);
        end

        function errors = mssd(points, pred, gt, varargin)
            %MSSD The largest distance between a model point's two places, at the best symmetry.
            points = twinbench.kit.poses.as_points(points, 'points', 3, 1);
            [first, second, usable] = pose_maps(pred, gt);
            [alike, kernel] = as_set(varargin);
            errors = inf(numel(usable), 1);
            errors(usable) = twinbench.kernels.deviation.least_deviation(points, first, second, alike, ...
                                                                         false, kernel);
        end

        function errors = mspd(points, pred, gt, camera, varargin)
            %MSPD As MSSD, but between the points' projections, in pixels.
            points = twinbench.kit.poses.as_points(points, 'points', 3, 1);
            [first, second, usable] = pose_maps(pred, gt, camera);
            [alike, kernel] = as_set(varargin);
            errors = inf(numel(usable), 1);
            errors(usable) = twinbench.kernels.deviation.least_deviation(points, first, second, alike, ...
                                                                         true, kernel);
        end

        function errors = vsd(points, faces, pred, gt, camera, depth, diameter, varargin)
            %VSD The share of an object's visible surface on which two poses disagree.
            model.points = twinbench.kit.poses.as_points(points, 'points', 3, 1);
            [first, second, usable] = pose_maps(pred, gt);
            if ~is_real_matrix(faces) || size(faces, 2) ~= 3 || ...
               ~all(faces(:) >= 1 & faces(:) <= size(model.points, 1) & faces(:) == round(faces(:)))
                error('twinbench:pose:faces', 'faces must be M x 3 rows of points, counted from 1.');
            end
            if ~is_real_matrix(depth) || ~all(depth(:) >= 0 & double(depth(:)) <= 1e70)
                error('twinbench:pose:depth', 'depth must be H x W and finite, with 0 for unknown.');
            end
            model.faces = full(double(faces));
            camera = as_cameras(camera, true);
            images = twinbench.kit.surface.stack_images({full(depth)}, 1, camera);

            rule = struct('delta', 15, 'taus', twinbench.kit.surface.shares());
            rule.diameter = as_positive(diameter, 'diameter', false, false);
            for k = fliplr(1:2:numel(varargin) - 1)
                is_named = strcmpi(varargin{k}, {'delta', 'taus'});
                if any(is_named)
                    name = lower(char(varargin{k}));
                    rule.(name) = as_positive(varargin{k + 1}, name, is_named(2), is_named(1));
                    varargin(k:k + 1) = [];
                end
            end
            choice = twinbench.kernels.backends.choose('raster', varargin);
            errors = inf(numel(usable), numel(rule.taus));
            errors(usable, :) = twinbench.kit.surface.discrepancies(model, reshape(first, [], 12), ...
                                                                    reshape(second, [], 12), images, ...
                                                                    ones(nnz(usable), 1), rule, choice);
        end

        function errors = projection_error(points, pred, gt, camera)
            %PROJECTION_ERROR The mean distance between each model point's two projections.
            points = twinbench.kit.poses.as_points(points, 'points', 3, 1)';
            [first, second, usable] = pose_maps(pred, gt, camera);
            [x, y, z] = deal(points(1, :), points(2, :), points(3, :));
            projected = @(maps) twinbench.kernels.deviation.placed(maps, x, y, z, true);
            frames = find(usable);
            errors = inf(numel(usable), 1);
            for part = twinbench.core.groups.batches(repmat(size(points, 2), size(frames)), 2^16)
                squares = twinbench.kernels.deviation.squared_gaps(projected(first(part{1}, :, :)), ...
                                                                   projected(second(part{1}, :, :)));
                errors(frames(part{1})) = mean(sqrt(squares), 2);
            end
        end

        function errors = rotation_error(pred, gt)
            %ROTATION_ERROR The angle between the rotations of two poses, in degrees.
            %   The true R is inverted, not transposed, since labelled rotations are seldom orthonormal.
            [pred, gt, usable] = twinbench.kit.poses.paired_poses(as_unshifted(pred), as_unshifted(gt));
            [next, last] = deal([2, 3, 1], [3, 1, 2]);
            cofactors = gt(next, next, :) .* gt(last, last, :) - gt(next, last, :) .* gt(last, next, :);
            determinant = sum(gt(1, 1:3, :) .* cofactors(1, :, :), 2);
            traces = reshape(sum(sum(pred(:, 1:3, :) .* cofactors, 2), 1) ./ determinant, [], 1);
            degrees = acos(min(max((traces - 1) / 2, -1), 1)) * 180 / pi;
            degrees(~isfinite(traces)) = Inf;
            errors = inf(numel(usable), 1);
            errors(usable) = degrees;
        end

        function errors = translation_error(pred, gt)
            %TRANSLATION_ERROR The distance between the translations of two poses.
            [pred, gt, usable] = twinbench.kit.poses.paired_poses(pred, gt);
            errors = inf(numel(usable), 1);
            errors(usable) = sqrt(sum((pred(:, 4, :) - gt(:, 4, :)).^2, 1));
        end

    end
end

function [first, second, usable] = pose_maps(pred, gt, camera)
    % Check two sets of poses, and give the finite pairs as the kernels' maps. With a CAMERA, the maps
    % lead on into the image.
    [pred, gt, usable] = twinbench.kit.poses.paired_poses(pred, gt);
    first = twinbench.kernels.deviation.as_maps(pred);
    second = twinbench.kernels.deviation.as_maps(gt);
    if nargin > 2
        cameras = zeros(nnz(usable), 1, 12);
        cameras(:, 1, [1:3, 5:7, 9:11]) = as_cameras(camera, usable);
        first = twinbench.kernels.deviation.composed(cameras, first);
        second = twinbench.kernels.deviation.composed(cameras, second);
    end
end

function value = as_unshifted(value)
    % Plain rotations as poses with no translation, and anything else as it is.
    if isnumeric(value) && ndims(value) <= 3 && size(value, 1) == 3 && size(value, 2) == 3
        value = cat(2, full(double(value)), zeros(3, 1, size(value, 3)));
    end
end

function [maps, rest] = as_set(rest)
    % The symmetries as the kernels' maps. They may come first in the cell REST, before name-value pairs.
    poses = eye(3, 4);
    if ~isempty(rest) && isnumeric(rest{1})
        if ~isequal(size(rest{1}), [0, 0])
            [poses, usable] = twinbench.kit.poses.as_poses(rest{1}, 'symmetries');
            if isempty(usable) || ~all(usable)
                error('twinbench:pose:symmetries', 'symmetries must be one or more finite poses.');
            end
        end
        rest(1) = [];
    end
    maps = twinbench.kernels.deviation.as_maps(poses);
end

function cameras = as_cameras(camera, usable)
    % The intrinsic matrix of each USABLE pair, as a row of 9 numbers by rows.
    if ~isnumeric(camera) || ~isreal(camera) || ndims(camera) > 3 || size(camera, 1) ~= 3 || ...
       size(camera, 2) ~= 3 || ~any(size(camera, 3) == [1, numel(usable)])
        error('twinbench:pose:camera', 'camera must be 3 x 3 or 3 x 3 x %d real numbers.', numel(usable));
    end
    cameras = reshape(permute(full(double(camera)), [3, 2, 1]), [], 9);
    if ~all(twinbench.kit.surface.are_cameras(cameras))
        error('twinbench:pose:camera', ...
              'camera must be finite, with focal lengths, and end in 0 0 1. Is it transposed?');
    end
    cameras = cameras(min(find(usable), size(cameras, 1)), :);
end

function numbers = as_positive(value, name, several, or_zero)
    % One finite number above 0, or perhaps SEVERAL, or perhaps 0, as a row.
    if ~isnumeric(value) || ~isreal(value) || isempty(value) || ~(several || isscalar(value)) || ...
       ~all(isfinite(value(:)) & (value(:) > 0 | (or_zero & value(:) == 0)))
        words = {'a number', 'numbers'; 'above', 'from'};
        error('twinbench:options:value', '%s must be %s %s 0.', ...
              name, words{1, 1 + several}, words{2, 1 + or_zero});
    end
    numbers = reshape(full(double(value)), 1, []);
end

function answer = is_real_matrix(value)
    answer = isnumeric(value) && isreal(value) && ismatrix(value) && ~isempty(value);
end
