classdef pose_bias
    %POSE_BIAS Signed errors of poses, and the part that they share.
    %   A pose has its twelve numbers in a row. An offset has six, in the camera's axes: the shift of the
    %   model's centre in x, y and depth, and then the turn about each of those axes in degrees.

    methods (Static)

        function poses = centred(poses, centre)
            %CENTRED The poses of the same models with their origins at CENTRE, which is n-by-3.
            for t = 4:4:12
                poses(:, t) = poses(:, t) + sum(poses(:, t - 3:t - 1) .* centre, 2);
            end
        end

        function poses = moved(poses, centre, offset)
            %MOVED Add one offset to every pose. Each turns about its model's CENTRE.
            vector = offset(4:6) * (pi / 180);
            radians = norm(vector);
            unit = vector / (radians + (radians == 0));
            crossing = [0, -unit(3), unit(2); unit(3), 0, -unit(1); -unit(2), unit(1), 0];
            turn = eye(3) + sin(radians) * crossing + (1 - cos(radians)) * crossing * crossing;
            about_centre = twinbench.kit.pose_bias.centred(poses, centre);
            poses = poses * kron(turn, eye(4))';
            poses(:, 4:4:12) = about_centre(:, 4:4:12) + offset(1:3);
            poses = twinbench.kit.pose_bias.centred(poses, -centre);
        end

        function offsets = signed_offsets(pred, truth)
            %SIGNED_OFFSETS The n-by-6 offsets between centred poses. The turn is valid up to 90 degrees.
            between = @(i, j) sum(pred(:, 4 * i - (3:-1:1)) .* truth(:, 4 * j - (3:-1:1)), 2);
            along = [between(3, 2) - between(2, 3), between(1, 3) - between(3, 1), ...
                     between(2, 1) - between(1, 2)] / 2;
            sine = sqrt(sum(along.^2, 2));
            turn = along .* (asin(min(sine, 1)) * 180 / pi) ./ (sine + (sine == 0));
            offsets = [pred(:, 4:4:12) - truth(:, 4:4:12), turn];
        end

        function bias = bias_of(offsets, is_used)
            %BIAS_OF The median of each column's used offsets if one sign clearly leads, else 0.
            %   A bias needs a lead of one sign over the other, both in standard deviations of a fair coin
            %   and as a share. The share is for large sets, whose frames are seldom independent.
            [rounding, sure_lead, least_lead] = deal(1e-6, 4, 0.25);
            bias = zeros(1, 6);
            for k = 1:numel(bias)
                values = offsets(is_used(:, k), k);
                lead = abs(nnz(values > rounding) - nnz(values < -rounding));
                if lead > max(sure_lead * sqrt(numel(values)), least_lead * numel(values))
                    bias(k) = median(values);
                end
            end
            bias(abs(bias) <= rounding) = 0;
        end

        function content = signed_table(offsets, is_used, millimetres)
            %SIGNED_TABLE The spread on each axis that has offsets. A unit of length is MILLIMETRES long.
            names = {'x (right)'; 'y (down)'; 'depth'; 'about x'; 'about y'; 'about depth'};
            units = [repmat({'mm'}, 3, 1); repmat({'degrees'}, 3, 1)];
            scale = [repmat(millimetres, 3, 1); ones(3, 1)];
            spread = zeros(6, 5);
            for k = find(any(is_used, 1))
                spread(k, :) = percentiles(offsets(is_used(:, k), k), [10; 25; 50; 75; 90]) * scale(k);
            end
            content = struct('axis', {names}, 'unit', {units}, 'count', sum(is_used, 1)', ...
                             'p10', spread(:, 1), 'p25', spread(:, 2), 'median', spread(:, 3), ...
                             'p75', spread(:, 4), 'p90', spread(:, 5), ...
                             'bias', twinbench.kit.pose_bias.bias_of(offsets, is_used)' .* scale);
            content = twinbench.core.groups.take(content, content.count > 0);
        end

    end
end

function found = percentiles(values, percents)
    % Linear between the sorted values, as NumPy's are.
    values = sort(values);
    place = 1 + (numel(values) - 1) * percents / 100;
    [low, high] = deal(values(floor(place), 1), values(ceil(place), 1));
    found = low + (high - low) .* (place - floor(place));
end
