classdef symmetries
    %SYMMETRIES An object's symmetries, as BOP declares them and as a finite set of poses.

    methods (Static)

        function declared = as_declared(info, source)
            %AS_DECLARED Check an entry of models_info.json, as JSONDECODE gives it. A refusal names SOURCE.
            %   DECLARED has discrete, with rows of 16 numbers, and continuous, with rows of 6: an axis and a
            %   point on it.
            [discrete, continuous] = declared_rows(info);
            if ~all(abs([discrete(:); continuous(:)]) <= 1e70) || ...
               any(any(abs(discrete(:, 13:16) - [0, 0, 0, 1]) > 1e-6)) || ...
               ~all(sum(continuous(:, 1:3).^2, 2))
                error('twinbench:pose:symmetries', ...
                      ['%s: each of symmetries_discrete must be a 4x4 pose by rows, and each of ', ...
                       'symmetries_continuous needs an axis, not zero, and an offset, of three ', ...
                       'numbers each. Write 1 and 0, not true and false.'], source);
            end
            declared = struct('discrete', discrete, 'continuous', continuous);
        end

        function poses = expanded(declared, step)
            %EXPANDED The products of a turn and a discrete symmetry, which acts first, as 3 x 4 x S.
            maps = [reshape(eye(4, 3), 1, 12); declared.discrete(:, 1:12)];
            most = twinbench.core.catalog.limit('symmetries');
            steps = ceil(min(pi / step, most + 1));
            if size(maps, 1) * max(steps * size(declared.continuous, 1), 1) > most
                error('twinbench:limit:symmetries', ...
                      ['An object would have over %d symmetries, the limit. Declare fewer, or take a ', ...
                       'larger step, which is BOP''s option max_sym_disc_step.'], most);
            end
            if ~isempty(declared.continuous)
                angles = (0:steps - 1)' * (2 * pi / steps);
                turns = cellfun(@(row) turns_about(row(1:3), row(4:6), angles), ...
                                num2cell(declared.continuous, 2), 'UniformOutput', false);
                maps = twinbench.kernels.deviation.composed(reshape(vertcat(turns{:}), [], 1, 12), ...
                                                            reshape(maps, 1, [], 12));
            end
            poses = twinbench.kit.poses.as_pages(reshape(maps, [], 12));
        end

    end
end

function [discrete, continuous] = declared_rows(info)
    % What cannot be read becomes a row of NaN.
    [discrete, continuous] = deal(zeros(0, 16), zeros(0, 6));
    if ~isstruct(info) || ~isscalar(info)
        discrete = NaN(1, 16);
        return
    end
    if isfield(info, 'symmetries_discrete') && ~isempty(info.symmetries_discrete)
        discrete = as_rows(info.symmetries_discrete, 16);
    end
    if isfield(info, 'symmetries_continuous')
        for turn = twinbench.core.values.as_cells(info.symmetries_continuous)
            row = NaN(1, 6);
            if all(isfield(turn{1}, {'axis', 'offset'}))
                row = [as_rows(turn{1}.axis(:)', 3), as_rows(turn{1}.offset(:)', 3)];
            end
            continuous = [continuous; row]; %#ok<AGROW>
        end
    end
end

function values = as_rows(given, width)
    values = NaN(1, width);
    if isnumeric(given) && isreal(given) && ismatrix(given) && size(given, 2) == width
        values = full(double(given));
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
