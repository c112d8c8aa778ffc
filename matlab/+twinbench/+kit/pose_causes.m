classdef pose_causes
    %POSE_CAUSES Why a pose is wrong, and drawings of a model in two poses.

    methods (Static)

        function offsets = pose_offsets(pred, truth)
            %POSE_OFFSETS The rotation error in degrees, and the shift along and across the optical axis.
            %   Poses are 3-by-4-by-n, and each field is a column.

            change = reshape(pred - truth, 12, [])';
            % From the distance between the matrices: an arc cosine of the trace is noisy near 0.
            chord = round(1e12 * sqrt(sum(change(:, 1:9).^2, 2) / 8)) / 1e12;
            chord(chord > 1) = 1;
            offsets.rotation = 2 * asin(chord) * 180 / pi;
            offsets.depth = abs(change(:, 12));
            offsets.lateral = hypot(change(:, 10), change(:, 11));
        end

        function cause = causes(points, pred, truth, limit, symmetric, varargin)
            %CAUSES An index into CAUSE_NAMES for each of one model's wrong poses, which are 3-by-4-by-n.
            %   A flip is a large turn that leaves the shape within LIMIT, on a model not scored as
            %   symmetric. Otherwise the cause is whichever part alone moves the points most. The name-value
            %   pairs backend and threads may follow.

            flip_degrees = 45;
            index_of = @(name) find(strcmp(name, twinbench.kit.pose_causes.cause_names()));
            offsets = twinbench.kit.pose_causes.pose_offsets(pred, truth);
            turned = [pred(:, 1:3, :), truth(:, 4, :)];
            measures = {@twinbench.kit.poses.add, @twinbench.kit.poses.adds};
            by_rotation = feval(measures{1 + symmetric}, points, turned, truth, varargin{:});
            [~, cause] = max(round(1e9 * [by_rotation, offsets.depth, offsets.lateral] / limit), [], 2);
            cause = cause + index_of('rotation') - 1;
            large = find(offsets.rotation > flip_degrees & ~symmetric);
            if ~isempty(large)
                apart = twinbench.kit.poses.adds(points, pred(:, :, large), truth(:, :, large), varargin{:});
                cause(large(apart < limit)) = index_of('flip');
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

        function drawing = pose_drawing(item, caption, points, pred, truth)
            %POSE_DRAWING Draw a model in two 3-by-4 poses, in two parallel projections of one scale.

            drawn_points = 150;
            side = 400;
            margin = 20;
            sample = points(1:ceil(end / drawn_points):end, :);
            posed = {sample * truth(:, 1:3)' + truth(:, 4)', sample * pred(:, 1:3)' + pred(:, 4)'};
            both = vertcat(posed{:});
            [low, high] = deal(min(both, [], 1), max(both, [], 1));
            extent = max(high - low);
            layers = struct('role', {'truth', 'prediction'}, 'kind', 'points', 'points', [], ...
                            'shape', ones(2 * size(sample, 1), 1));
            for k = 1:2
                places = (posed{k} - (low + high) / 2) * (side - 2 * margin) / (extent + ~extent);
                from_camera = places(:, 1:2);
                from_above = [places(:, 1) + side, -places(:, 3)];
                layers(k).points = [from_camera; from_above] + side / 2;
            end
            drawing = struct('item', item, 'layers', layers, 'size', [2 * side, side], ...
                             'caption', [caption, ' Left: from the camera. Right: from above.']);
        end

    end
end
