classdef surface
    %SURFACE The visible surface discrepancy of many pairs of poses.

    methods (Static)

        function errors = discrepancies(model, pred, truth, images, image_of, rule, choice)
            %DISCREPANCIES VSD as pairs by taus, each pair in its image of IMAGE_OF.
            %   Poses are finite rows of 12 numbers, IMAGES is from STACK_IMAGES, and CHOICE is that of the
            %   kernel raster. A surface is visible up to RULE.delta behind the depth image, and two agree
            %   where they are under one of RULE.taus times RULE.diameter apart.
            %
            %   Both poses are drawn, and depths become distances from the camera's centre. VSD is the share
            %   of the pixels that are visible in either pose at which they are not both visible and in
            %   agreement. vsd in tests/naive/bop.py does that for one pair, over the whole image.

            cameras = images.camera(image_of, :);
            extent = images.size(image_of, :);
            [low, high] = covered_box(model.points, pred, cameras, extent);
            [true_low, true_high] = covered_box(model.points, truth, cameras, extent);
            % Poses that share no pixel disagree everywhere, and need no drawing.
            meeting = twinbench.core.groups.where(all(max(low, true_low) < min(high, true_high), 2));
            corner = min(low, true_low);
            windows = [corner, max(high, true_high) - corner];

            errors = ones(numel(image_of), numel(rule.taus));
            for part = twinbench.core.groups.batches(prod(windows(meeting, 3:4), 2), 2^18)
                chosen = meeting(part{1});
                window = windows(chosen, :);
                drawn = twinbench.kernels.raster.render_depth(model.points, model.faces, ...
                                                              [pred(chosen, :); truth(chosen, :)], ...
                                                              cameras([chosen; chosen], :), ...
                                                              [window; window], choice);
                drawn = reshape(drawn, [], 2);
                covered = twinbench.core.groups.where(drawn(:, 1) > 0 | drawn(:, 2) > 0);

                % What is alike along a row of a window is worked out once for that row.
                [owner, v] = twinbench.core.groups.expand(window(:, 2), window(:, 4));
                image = image_of(chosen(owner));
                camera = images.camera(image, :);
                [strip, u] = twinbench.core.groups.expand(window(owner, 1), window(owner, 3));
                strip = strip(covered, 1);
                u = u(covered, 1);
                slope = ((v - camera(:, 4)) ./ camera(:, 2)).^2;
                stretch = sqrt(1 + ((u - camera(strip, 3)) ./ camera(strip, 1)).^2 + slope(strip, 1));
                layout = [images.start(image) + v, images.size(image, 2), images.scale(image)];
                stored = double(images.pixels(layout(strip, 1) + u .* layout(strip, 2), 1));
                errors(chosen, :) = compared(drawn(covered, :) .* stretch, ...
                                             stored .* layout(strip, 3) .* stretch, ...
                                             owner(strip, 1), numel(chosen), rule);
            end
        end

        function shares = visible_shares(model, poses, image, delta, choice)
            %VISIBLE_SHARES The share of each pose's silhouette that is visible in one IMAGE, or 0.
            %   It is drawn on a canvas three times as wide and high, so what the frame cuts off is hidden.

            [camera, extent, count] = deal(image.camera, image.size, size(poses, 1));
            cameras = repmat(camera + [0, 0, extent], count, 1);
            [low, high] = covered_box(model.points, poses, cameras, repmat(3 * extent, count, 1));
            windows = [low, high - low];
            shares = zeros(count, 1);
            drawable = twinbench.core.groups.where(all(high > low, 2));
            for part = twinbench.core.groups.batches(prod(windows(drawable, 3:4), 2), 2^18)
                chosen = drawable(part{1});
                window = windows(chosen, :);
                drawn = twinbench.kernels.raster.render_depth(model.points, model.faces, poses(chosen, :), ...
                                                              cameras(chosen, :), window, choice);
                covered = twinbench.core.groups.where(drawn > 0);
                starts = twinbench.core.groups.starts_of(prod(window(:, 3:4), 2));
                owner = twinbench.core.groups.count_up_to(starts, covered);
                place = covered - starts(owner, 1);
                pixel = window(owner, 1:2) - extent + ...
                    [mod(place, window(owner, 3)), floor(place ./ window(owner, 3))];
                is_inside = all(pixel >= 0 & pixel < extent, 2);
                [u, v] = deal(pixel(is_inside, 1), pixel(is_inside, 2));
                stretch = sqrt(1 + ((u - camera(3)) / camera(1)).^2 + ((v - camera(4)) / camera(2)).^2);
                seen = double(image.pixels(1 + v + u * extent(2), 1)) * image.scale .* stretch;
                is_visible = is_in_front(drawn(covered(is_inside, 1), 1) .* stretch, seen, delta);
                visible = twinbench.core.groups.sum_by(owner(is_inside, 1), is_visible, numel(chosen));
                shares(chosen) = visible ./ max(twinbench.core.groups.sum_by(owner, 1, numel(chosen)), 1);
            end
        end

        function sound = are_cameras(cameras)
            %ARE_CAMERAS Mark the matrices, each a row of 9 numbers by rows, that can be intrinsics.

            sound = all(abs(cameras) <= 1e70, 2) & all(abs(cameras(:, 7:9) - [0, 0, 1]) <= 1e-6, 2) & ...
                all(cameras(:, [1, 5]) ~= 0, 2);
        end

        function images = stack_images(depth, scale, camera)
            %STACK_IMAGES Join a cell column of DEPTH images, column by column, for DISCREPANCIES.
            %   SCALE is what each one's values are multiplied by, and CAMERA has its K as a row. Beside
            %   pixels, IMAGES has each one's start, size (width and height), scale and camera (fx, fy, cx
            %   and cy).

            images.size = [cellfun('size', depth, 2), cellfun('size', depth, 1)];
            images.start = twinbench.core.groups.starts_of(prod(images.size, 2));
            % Few of the pixels are ever looked at, so the usual 16 bits are kept until then.
            if ~all(cellfun('isclass', depth, 'uint16'))
                depth = cellfun(@double, depth, 'UniformOutput', false);
            end
            depth = cellfun(@(image) image(:), depth, 'UniformOutput', false);
            images.pixels = vertcat(depth{:});
            images.scale = scale;
            images.camera = camera(:, [1, 5, 3, 6]);
        end

        function values = shares()
            %SHARES BOP's ten thresholds. Computed just so, the third is a little over 0.15, as it is there.

            values = 0.05 + (0:9) * 0.05;
        end

    end
end

function [low, high] = covered_box(points, poses, cameras, extent)
    % The first column and row, from 0, that the model may cover, and one past the last.
    ends = [min(points, [], 1); max(points, [], 1)];
    place = twinbench.kernels.deviation.placed(reshape(poses, [], 1, 12), ends([1 1 1 1 2 2 2 2], 1)', ...
                                               ends([1 1 2 2 1 1 2 2], 2)', ends([1 2 1 2 1 2 1 2], 3)', ...
                                               false);
    u = place{1} ./ place{3} .* cameras(:, 1) + cameras(:, 3);
    v = place{2} ./ place{3} .* cameras(:, 2) + cameras(:, 4);
    low = min(max(floor([min(u, [], 2), min(v, [], 2)]), 0), extent);
    high = min(max(ceil([max(u, [], 2), max(v, [], 2)]), 0), extent);
    unbounded = ~all(place{3} > 0 & isfinite(u) & isfinite(v), 2);
    low(unbounded, :) = 0;
    high(unbounded, :) = extent(unbounded, :);
end

function in_front = is_in_front(distances, seen, delta)
    % The BOP toolkit subtracts in float32.
    in_front = single(distances) - single(seen) <= single(delta) | seen == 0;
end

function errors = compared(distances, seen, owner, count, rule)
    % DISTANCES from the camera's centre are the estimate's, then the truth's.
    in_front = is_in_front(distances, seen, rule.delta);
    true_visible = distances(:, 2) > 0 & in_front(:, 2);
    visible = distances(:, 1) > 0 & (in_front(:, 1) | true_visible);
    either = twinbench.core.groups.sum_by(owner, visible | true_visible, count);
    both = visible & true_visible;
    gap = abs(distances(both, 2) - distances(both, 1)) / rule.diameter;
    owner = owner(both, 1);
    errors = ones(count, numel(rule.taus));
    for k = 1:numel(rule.taus)
        agreeing = twinbench.core.groups.sum_by(owner(gap < rule.taus(k)), 1, count);
        errors(:, k) = (either - agreeing) ./ either;
    end
    errors(either == 0, :) = 1;
end
