classdef causes
    %CAUSES Why frames lose points of the area up to 0.1 m, which papers lead with, and their drawings.

    methods (Static)

        function attempts = attempts_of(detail)
            %ATTEMPTS_OF An attempt for each frame. An image is known to show only the scored classes.
            [data, objects] = deal(detail.data, detail.data.objects);
            codes = twinbench.scorers.stereobj.poses.coded(data.keys);
            [~, ~, image] = unique(codes(:, 2) * size(codes, 1) + codes(:, 3));
            models = struct('name', {objects.name}, 'points', {objects.points}, ...
                            'used', detail.points_used, 'diameter', objects.diameter, ...
                            'symmetric', objects.symmetric, 'millimetres', 1000);
            truth = struct('image', image(:), 'object', data.object, 'pose', data.truth);
            attempts = struct('models', models, 'truth', truth, 'pred', data.pred, 'annotated', truth);
        end

        function losses = find_losses(scored, diagnosis, run)
            %FIND_LOSSES Score the prediction anew with each cause put right.
            rounding_metres = 1e-9;
            [data, given] = deal(scored.detail.data, scored.parts.auc_m);
            mended = twinbench.core.Lazy(@() mended_areas(data, diagnosis, run));
            with_mended = @(marks) mean_of(data, marks .* mended.value() + ~marks .* given);
            moved = @(offset) twinbench.kit.pose_bias.moved(data.pred, diagnosis.centre, offset);
            with_offset = @(offset) mean_of(data, areas(data, moved(offset), run));
            losses = struct('metric', 'mean/auc@0.1m', 'score', mean_of(data, given));
            is_lost = scored.detail.error > rounding_metres;
            losses.causes = twinbench.kit.pose_causes.causes_of(diagnosis, is_lost, losses.score, ...
                                                                with_mended, with_offset);
        end

        function drawing = draw(data, attempts, diagnosis, row, cause, run)
            %DRAW Draw a frame, over its picture if the data set's root has that and the left camera.
            names = twinbench.scorers.stereobj.poses.row_names(data.keys);
            frame = struct('item', names(row), 'picture', '', 'camera', left_camera(data.root, run));
            if ~isempty(frame.camera)
                folder = twinbench.core.options.with_defaults({run.options.labels_dir}, data.root);
                name = [data.keys.sequence{row}, '/', data.keys.frame{row}, '.jpg'];
                frame.picture = twinbench.formats.files.find_file(folder, name);
            end
            drawing = twinbench.kit.pose_drawings.draw_attempt(frame, attempts, diagnosis, row, cause);
        end

    end
end

function parts = areas(data, pred, run)
    data.pred = pred;
    scored = twinbench.scorers.stereobj.scoring.score(data, run.aside());
    parts = scored.parts.auc_m;
end

function parts = mended_areas(data, diagnosis, run)
    parts = ones(size(data.object));
    if any(diagnosis.bias)
        parts = areas(data, twinbench.kit.pose_causes.mended_poses(diagnosis, data.truth), run);
    end
end

function score = mean_of(data, parts)
    frames = accumarray(data.object, 1);
    by_class = twinbench.scorers.stereobj.scoring.percent(accumarray(data.object, parts), frames);
    score = twinbench.scorers.stereobj.scoring.class_mean(by_class', frames');
end

function camera = left_camera(root, run)
    % No score needs camera.json, so a drawing does without one that cannot be used.
    camera = [];
    if isempty(root)
        return
    end
    try
        tree = twinbench.formats.JsonTree(fullfile(root, 'camera.json'), run.aside());
    catch failure
        if ~twinbench.core.Run.is_about_input(failure)
            rethrow(failure);
        end
        return
    end
    projection = tree.matrices(tree.member(tree.member(1, 'left'), 'P'), [3, 4]);
    intrinsics = projection([1:3, 5:7, 9:11]);
    if twinbench.kit.surface.are_cameras(intrinsics)
        camera = reshape(intrinsics, 3, 3)';
    end
end
