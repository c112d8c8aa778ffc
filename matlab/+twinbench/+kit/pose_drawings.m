classdef pose_drawings
    %POSE_DRAWINGS Outlines of models in their true and predicted poses, from the camera and from above.
    %   A view is a struct of an item's name, its picture or '', and the picture's 3-by-3 camera matrix.

    methods (Static)

        function drawing = draw_attempt(view, attempts, diagnosis, row, cause)
            %DRAW_ATTEMPT Draw one attempt, with the figures that show its CAUSE.
            [models, k] = deal(attempts.models, attempts.truth.object(row));
            [pred, truth] = deal(attempts.pred(row, :), attempts.truth.pose(row, :));
            facts = {'object', models.name{k}};
            shown = {'truth', models.points{k}, truth, ''};
            if strcmp(cause, 'missing')
                caption = sprintf('There is no usable estimate of %s.', models.name{k});
                drawing = twinbench.kit.pose_drawings.draw_poses(view, caption, facts, shown);
                return
            end
            shown(2, :) = {'prediction', models.points{k}, pred, ''};
            shift = diagnosis.offsets(row, 1:3) * models.millimetres;
            bias = diagnosis.bias .* [repmat(models.millimetres, 1, 3), 1, 1, 1];
            unsigned = twinbench.kit.pose_causes.pose_offsets(twinbench.kit.poses.as_pages(pred), ...
                                                              twinbench.kit.poses.as_pages(truth));
            turn = sprintf('%.1f degrees', tenths(unsigned.rotation));
            facts = [facts; {'shift', [sideways(shift), ', ', in_depth(shift)]; 'turn', turn}];
            turn_bias = sprintf('%.1f', tenths(norm(bias(4:6))));
            words = {'flip', ['is turned by ', turn, ', and looks much the same']
                     'rotation', ['is turned by ', turn]
                     'depth', ['is ', in_depth(shift)]
                     'lateral', ['is ', sideways(shift)]
                     'elsewhere', 'is well off it, and on no other annotated object'
                     'rotation bias', ['is turned by ', turn, '; the bias is ', turn_bias]
                     'depth bias', ['is ', in_depth(shift), '; the bias is ', in_depth(bias)]
                     'lateral bias', ['is ', sideways(shift), '; the bias is ', sideways(bias)]
                     'far origin', 'is near enough, but the model''s origin is not'
                     'unseen', 'is right, but the depth image hides all of it'};
            if strcmp(cause, 'another object')
                other = twinbench.core.groups.take(attempts.annotated, diagnosis.other(row));
                name = models.name{other.object};
                words = {cause, ['lies on ', repmat('another ', 1, other.object == k), name]};
                shown(3, :) = {'context', models.points{other.object}, other.pose, name};
            end
            caption = sprintf('The estimate of %s %s.', models.name{k}, words{strcmp(cause, words(:, 1)), 2});
            drawing = twinbench.kit.pose_drawings.draw_poses(view, caption, facts, shown);
        end

        function drawing = draw_poses(view, caption, facts, shown)
            %DRAW_POSES Draw from the camera, over that part of the picture if there is one, and from above.
            %   SHOWN is a cell with a row of role, N-by-3 points, pose and label for each model. One that
            %   reaches behind the camera shows only from above.
            side = 400; % of the view from the camera, where there is no picture
            % The view from above is narrower beside a picture, which leaves that more room.
            width_by_picture = 0.6;
            each = @(transform, varargin) cellfun(transform, varargin{:}, 'UniformOutput', false);
            posed = each(@(points, pose) with_axes(points) * reshape(pose, 4, 3), shown(:, 2), shown(:, 3));
            is_ahead = cellfun(@(points) all(points(:, 3) > 0), posed);
            [ahead, rays] = deal(shown(is_ahead, :), each(@(p) p ./ p(:, 3), posed(is_ahead, 1)));
            drawing = struct('item', view.item, 'caption', caption, 'facts', {facts}, ...
                             'size', [2 * side, side]);
            sides = picture_size(view.picture);
            if isempty(sides) || isempty(rays)
                [frame, width] = deal([0, 0, side, side], side);
                seen = fitted(each(@(ray) ray(:, 1:2), rays), frame);
            else
                % A camera matrix counts from the middle of the first pixel, and a drawing from its corner.
                seen = each(@(ray) ray * view.camera(1:2, :)' + 0.5, rays);
                frame = square_around(vertcat(seen{:}), sides);
                width = width_by_picture * (frame(3) - frame(1));
                drawing.picture = view.picture;
            end
            beside = [frame(3), frame(2), frame(3) + width, frame(4)];
            above = fitted(each(@(points) points(:, [1, 3]) .* [1, -1], posed), beside);
            border = twinbench.kit.drawings.box_layer('context', frame, {'from the camera'});
            panel = twinbench.kit.drawings.box_layer('context', beside, {'from above'});
            panel.kind = 'panel';
            layers = [{border}; outlines(ahead, seen); {panel}; outlines(shown, above)];
            drawing.layers = [layers{:}];
        end

    end
end

function rounded = tenths(value)
    % Round so that the last digits of a value halfway between two tenths play no part.
    rounded = floor(value * 10 + 0.500001) / 10;
end

function text = in_depth(shift)
    words = {'far', 'near'};
    text = sprintf('%.1f mm too %s', tenths(abs(shift(3))), words{1 + (tenths(shift(3)) < 0)});
end

function text = sideways(shift)
    [across, upright] = deal({'right', 'left'}, {'down', 'up'});
    text = sprintf('%.1f mm %s, %.1f mm %s', tenths(abs(shift(1))), across{1 + (tenths(shift(1)) < 0)}, ...
                   tenths(abs(shift(2))), upright{1 + (tenths(shift(2)) < 0)});
end

function sides = picture_size(path)
    sides = [];
    if ~isempty(path)
        try
            pixels = twinbench.formats.images.read_image(path);
            sides = [size(pixels, 2), size(pixels, 1)];
        catch failure
            if ~twinbench.core.Run.is_about_input(failure)
                rethrow(failure);
            end
        end
    end
end

function points = with_axes(points)
    % Put first the middle of the model's box, and the end of each of its axes from there. A fourth
    % column of ones takes the translation.
    [low, high] = deal(min(points, [], 1), max(points, [], 1));
    points = [(low + high) / 2 + [zeros(1, 3); eye(3)] * max(high - low) / 2; points];
    points(:, 4) = 1;
end

function box = square_around(pixels, sides)
    % A box with room around the N-by-2 pixels, as far inside the picture as they allow. The models fill
    % a share of it, and a share of the picture's shorter side is always shown.
    [filled_share, least_share] = deal(0.6, 0.2);
    [low, high] = deal(min(pixels, [], 1), max(pixels, [], 1));
    extent = max(high - low);
    side = max(min(max(extent / filled_share, least_share * min(sides)), min(sides)), extent);
    corner = max(min((low + high - side) / 2, sides - side), 0);
    corner = min(max(corner, high - side), low);
    box = [corner, corner + side];
end

function flat = fitted(flat, box)
    % Scale and move the models' N-by-2 points, all alike, into a box.
    filled_share = 0.8;
    every = vertcat(flat{:});
    for k = 1:numel(flat)
        [low, high] = deal(min(every, [], 1), max(every, [], 1));
        extent = max((high - low) ./ (box(3:4) - box(1:2)));
        scale = filled_share / (extent + (extent == 0));
        flat{k} = (flat{k} - (low + high) / 2) * scale + (box(1:2) + box(3:4)) / 2;
    end
end

function layers = outlines(shown, flat)
    % Outline each model's N-by-2 points. Without its axes, a half turn would not show.
    layers = cell(0, 1);
    for k = 1:numel(flat)
        layers{end + 1, 1} = silhouette(shown{k, 1}, shown{k, 4}, flat{k}); %#ok<AGROW>
        if ~strcmp(shown{k, 1}, 'context')
            ends = flat{k}([1, 2, 1, 3, 1, 4], :);
            layers{end + 1, 1} = twinbench.kit.drawings.layer(shown{k, 1}, 'polygon', ends, ...
                                                              [1, 1, 2, 2, 3, 3]); %#ok<AGROW>
        end
    end
end

function layer = silhouette(role, label, flat)
    % The convex outline of what follows the axes' four points. The directions are askew, so that no
    % edge of an upright box has two corners that lie equally far out.
    [points, angles] = deal(flat(5:end, :), ((0:47) + 0.3) * pi / 24);
    [~, outermost] = max(floor(points * [cos(angles); sin(angles)] * 1e6 + 0.5), [], 1);
    corners = points(outermost(twinbench.core.groups.opens_run(outermost(:))), :);
    layer = twinbench.kit.drawings.layer(role, 'polygon', corners, ones(size(corners, 1), 1), {label});
end
