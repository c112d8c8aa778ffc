classdef pose_causes
    %POSE_CAUSES Why a pose is wrong, and drawings of a model in two poses.

    methods (Static)

        function offsets = pose_offsets(pred, gt)
            %POSE_OFFSETS The rotation error in degrees, and the shift along and across the optical axis.
            %   Poses are 3-by-4-by-n, and each field is a column.

            change = reshape(pred - gt, 12, [])';
            % From the distance between the matrices: an arc cosine of the trace is noisy near 0.
            chord = round(1e12 * sqrt(sum(change(:, 1:9).^2, 2) / 8)) / 1e12;
            chord(chord > 1) = 1;
            offsets.rotation = 2 * asin(chord) * 180 / pi;
            offsets.depth = abs(change(:, 12));
            offsets.lateral = hypot(change(:, 10), change(:, 11));
        end

        function cause = causes(points, pred, gt, limit, symmetric, kernel)
            %CAUSES An index into CAUSE_NAMES for each of one model's wrong poses, which are 3-by-4-by-n.
            %   A flip is a large turn that leaves the shape within LIMIT, on a model not scored as
            %   symmetric. Otherwise the cause is whichever part alone moves the points most. KERNEL is a
            %   cell of the name-value pairs backend and threads.

            flip_degrees = 45;
            index_of = @(name) find(strcmp(name, twinbench.kit.pose_causes.cause_names()));
            offsets = twinbench.kit.pose_causes.pose_offsets(pred, gt);
            turned = [pred(:, 1:3, :), gt(:, 4, :)];
            measures = {@twinbench.pose.add, @twinbench.pose.adds};
            by_rotation = feval(measures{1 + symmetric}, points, turned, gt, kernel{:});
            [~, cause] = max(round(1e9 * [by_rotation, offsets.depth, offsets.lateral] / limit), [], 2);
            cause = cause + index_of('rotation') - 1;
            large = find(offsets.rotation > flip_degrees & ~symmetric);
            if ~isempty(large)
                alike = twinbench.pose.adds(points, pred(:, :, large), gt(:, :, large), kernel{:}) < limit;
                cause(large(alike)) = index_of('flip');
            end
            cause(~all(isfinite(reshape(pred, 12, [])), 1)) = index_of('missing');
        end

        function counts = cause_counts(cause, group, group_count)
            %CAUSE_COUNTS A column for each of CAUSE_NAMES, with its count in each group.

            names = twinbench.kit.pose_causes.cause_names();
            for k = 1:numel(names)
                counts.(names{k}) = twinbench.core.groups.sum_by(group, cause == k, group_count);
            end
        end

        function content = cause_table(cause)
            %CAUSE_TABLE Each cause's count, and its share of all poses.

            content.error = twinbench.kit.pose_causes.cause_names();
            content.count = twinbench.core.groups.sum_by(cause(cause > 0), 1, numel(content.error));
            content.share = content.count / max(numel(cause), 1);
        end

        function names = cause_names()
            %CAUSE_NAMES The reasons why a pose is wrong, which CAUSES numbers. A right pose has cause 0.

            names = {'missing'; 'flip'; 'rotation'; 'depth'; 'lateral'};
        end

        function [worst, shapes] = draw_poses(names, captions, models, pred, gt)
            %DRAW_POSES The tables worst and shapes: each model's points in both of its poses.
            %   NAMES, CAPTIONS and MODELS are cell columns, and poses are 3-by-4-by-n. There are two
            %   parallel projections of one scale.

            drawn_points = 150;
            side = 400;
            margin = 20;
            sides = repmat(side, numel(names), 1);
            worst.item = names;
            worst.caption = cellfun(@(text) [text, ' Left: from the camera. Right: from above.'], ...
                                    captions, 'UniformOutput', false);
            worst.picture = repmat({''}, size(sides));
            worst.width = 2 * sides;
            worst.height = sides;

            drawn = cell(numel(names), 1);
            for k = 1:numel(names)
                sample = models{k}(1:ceil(end / drawn_points):end, :);
                posed = [sample * gt(:, 1:3, k)' + gt(:, 4, k)'
                         sample * pred(:, 1:3, k)' + pred(:, 4, k)'];
                extent = max(max(posed) - min(posed));
                posed = (posed - (min(posed) + max(posed)) / 2) * (side - 2 * margin) / (extent + ~extent);
                role = repmat(1 + ((1:size(posed, 1))' > size(sample, 1)), 2, 1);
                views = [posed(:, 1:2); posed(:, 1) + side, -posed(:, 3)] + side / 2;
                drawn{k} = [repmat(k, size(role)), role, views];
            end
            drawn = vertcat(zeros(0, 4), drawn{:});
            roles = {'truth'; 'prediction'};
            shapes = struct('item', {names(drawn(:, 1), 1)}, 'shape', drawn(:, 1:2) * [2; 1] - 2, ...
                            'role', {roles(drawn(:, 2))}, ...
                            'kind', {repmat({'points'}, size(drawn, 1), 1)}, ...
                            'x', drawn(:, 3), 'y', drawn(:, 4));
        end

    end
end
