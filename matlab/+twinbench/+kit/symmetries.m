classdef symmetries
    %SYMMETRIES An object's symmetries, as BOP declares them and as a finite set of poses.

    methods (Static)

        function poses = symmetry_set(discrete, continuous, step, source)
            %SYMMETRY_SET The products of a turn and a discrete symmetry, which acts first, as 3 x 4 x S.
            %   DISCRETE has rows of 16 numbers, and CONTINUOUS of 6: an axis and a point on it. NaN marks
            %   a row that could not be read from SOURCE.

            if ~all(abs([discrete(:); continuous(:)]) <= 1e70) || ...
               any(any(abs(discrete(:, 13:16) - [0, 0, 0, 1]) > 1e-6)) || ...
               ~all(sum(continuous(:, 1:3).^2, 2))
                error('twinbench:pose:symmetries', ...
                      ['%s: each of symmetries_discrete must be a 4x4 pose by rows, and each of ', ...
                       'symmetries_continuous needs an axis, not zero, and an offset, of three ', ...
                       'numbers each.'], source);
            end
            maps = [reshape(eye(4, 3), 1, 12); discrete(:, 1:12)];
            most = twinbench.core.catalog.limit('symmetries', 'bop');
            steps = ceil(min(pi / step, most + 1));
            if size(maps, 1) * max(steps * size(continuous, 1), 1) > most
                error('twinbench:limit:symmetries', ...
                      'An object would have over %d symmetries, the limit. Take a larger step.', most);
            end
            if ~isempty(continuous)
                angles = (0:steps - 1)' * (2 * pi / steps);
                turns = cellfun(@(row) turns_about(row(1:3), row(4:6), angles), num2cell(continuous, 2), ...
                                'UniformOutput', false);
                maps = twinbench.kernels.deviation.composed(reshape(vertcat(turns{:}), [], 1, 12), ...
                                                            reshape(maps, 1, [], 12));
            end
            poses = twinbench.kit.poses.as_pages(reshape(maps, [], 12));
        end

        function errors = symmetric_errors(points, poses, rest)
            %SYMMETRIC_ERRORS MSSD, or MSPD if the cell POSES has a camera after pred and gt.
            %   REST is a cell of name-value pairs, which the symmetries may precede.

            points = twinbench.kit.poses.as_points(points, 'points', 3, 1);
            [first, second, usable] = twinbench.kit.poses.pose_maps(poses{:});
            symmetries = eye(3, 4);
            if ~isempty(rest) && isnumeric(rest{1})
                if ~isequal(size(rest{1}), [0, 0])
                    [symmetries, finite] = twinbench.kit.poses.as_poses(rest{1}, 'symmetries');
                    if isempty(finite) || ~all(finite)
                        error('twinbench:pose:symmetries', 'symmetries must be one or more finite poses.');
                    end
                end
                rest(1) = [];
            end
            symmetries = twinbench.kernels.deviation.as_maps(symmetries);
            errors = inf(numel(usable), 1);
            errors(usable) = twinbench.kernels.deviation.least_deviation(points, first, second, ...
                                                                         symmetries, numel(poses) > 2, rest);
        end

    end
end

function turns = turns_about(direction, offset, angles)
    unit = direction / sqrt(sum(direction.^2));
    across = [0, -unit(3), unit(2), unit(3), 0, -unit(1), -unit(2), unit(1), 0];
    rotation = cos(angles) .* reshape(eye(3), 1, 9) + ...
        (1 - cos(angles)) .* reshape(unit' * unit, 1, 9) + sin(angles) .* across;
    moved = rotation(:, 1:3:9) * offset(1) + rotation(:, 2:3:9) * offset(2) + ...
        rotation(:, 3:3:9) * offset(3);
    turns = [rotation, offset - moved];
    turns = turns(:, [1:3, 10, 4:6, 11, 7:9, 12]);
end
