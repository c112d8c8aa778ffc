classdef pose_conventions
    %POSE_CONVENTIONS The conventions in which poses get written, and which one fits the truth.
    %   Poses are rows of 12 numbers. A convention holds the steps that convert them, in their order: undo
    %   the form (plain, transposed or inverted), multiply t by the factor, multiply the pose on the left by
    %   the matrix numbered camera, and multiply R on the right by the one numbered turn. The numbers run
    %   over the 48 ways to flip and exchange three axes, and 1 is the identity.

    methods (Static)

        function convention = convention(varargin)
            %CONVENTION The convention that changes nothing but what the name-value pairs give.
            convention = struct('form', 'plain', 'factor', 1, 'camera', 1, 'turn', 1);
            for k = 1:2:nargin
                convention.(varargin{k}) = varargin{k + 1};
            end
        end

        function poses = converted(poses, convention)
            %CONVERTED The poses after the steps of CONVENTION.
            [rotation, shift] = deal(rotations(poses), poses(:, 4:4:12) * convention.factor);
            if ~strcmp(convention.form, 'plain')
                rotation = transposed(rotation);
            end
            if strcmp(convention.form, 'inverted')
                shift = -product(rotation, shift);
            end
            if convention.camera > 1 || convention.turn > 1
                flips = all_axes();
                camera = flips(convention.camera, :);
                rotation = product(product(camera, rotation), flips(convention.turn, :));
                shift = product(camera, shift);
            end
            poses(:, [1:3, 5:7, 9:11, 4:4:12]) = [rotation, shift];
        end

        function lengths = distances(poses)
            %DISTANCES The length of each translation.
            lengths = lengths_of(poses);
        end

        function is_hit = hits(pred, truth, by_place)
            %HITS Mark the poses that are close to the truth: wholly, or BY_PLACE whatever their rotation.
            %   The place alone can tell where the rotation cannot, as on a round object.
            along = sum(pred(:, 4:4:12) .* truth(:, 4:4:12), 2);
            is_hit = is_near(along, lengths_of(pred), lengths_of(truth), by_place);
            if ~by_place
                is_hit = is_hit & is_aligned(sum(rotations(pred) .* rotations(truth), 2));
            end
        end

        function is_hit = hits_when_turned(pred, truth)
            %HITS_WHEN_TURNED Mark the poses that one of the 48 turns would bring close to the truth.
            along = sum(pred(:, 4:4:12) .* truth(:, 4:4:12), 2);
            is_hit = is_near(along, lengths_of(pred), lengths_of(truth), false) & ...
                any(aligning_turns(rotations(pred), rotations(truth)), 2);
        end

        function count = view_count(truth, object_of, by_place)
            %VIEW_COUNT Count the true poses that HITS tells apart. A still scene has one for each object.
            if by_place
                cells = 20 * truth(:, 4:4:12) ./ lengths_of(truth);
            else
                cells = 4 * rotations(truth);
            end
            count = size(unique([object_of, floor(cells + 0.5)], 'rows'), 1);
        end

        function answer = is_symmetry(turn, symmetries)
            %IS_SYMMETRY Tell whether the matrix numbered TURN is close to one of the 3-by-4-by-S SYMMETRIES.
            %   Where they are not known, and so empty, any rotation may be one.
            if isempty(symmetries)
                answer = det(matrix_of(turn)) > 0;
            else
                answer = any(is_aligned(sum(sum(symmetries(:, 1:3, :) .* matrix_of(turn), 1), 2)));
            end
        end

        function answer = is_half_turn(turn)
            %IS_HALF_TURN Tell whether the matrix numbered TURN is a rotation by 180 degrees.
            answer = trace(matrix_of(turn)) == -1 && det(matrix_of(turn)) > 0;
        end

        function convention = fitted(pred, truth, unit, by_place)
            %FITTED The simplest convention that gives nearly the most HITS. The truth is in UNIT.
            nearly_best = 0.8;
            forms = {'plain', 'transposed', 'inverted'};
            factor = factor_of(lengths_of(truth) ./ lengths_of(pred), unit);
            convention = twinbench.kit.pose_conventions.convention('factor', factor);
            flips = all_axes();
            counts = zeros(48, 48, 3);
            for k = 1:3 - 2 * by_place
                convention.form = forms{k};
                poses = twinbench.kit.pose_conventions.converted(pred, convention);
                % The places choose the camera's axes; the turn is what is then left between the rotations.
                along = traces(truth(:, [4 4 4 8 8 8 12 12 12]) .* poses(:, [4 8 12 4 8 12 4 8 12]));
                [camera, row] = find(is_near(along, lengths_of(poses), lengths_of(truth), by_place)');
                turn = ones(size(camera));
                if ~by_place
                    seen = product(flips(camera, :), rotations(poses(row, :)));
                    [turn, pair] = find(aligning_turns(seen, rotations(truth(row, :)))');
                    camera = camera(pair);
                end
                counts(:, :, k) = full(sparse(turn, camera, 1, 48, 48));
            end
            first = find(counts >= nearly_best * max(counts(:)), 1);
            [convention.turn, convention.camera, k] = ind2sub(size(counts), first);
            convention.form = forms{k};
        end

        function text = steps_of(convention, unit)
            %STEPS_OF Say how to convert poses to the benchmark's convention, whose lengths are in UNIT.
            undoing = struct('plain', {{}}, 'transposed', {{'transpose R'}}, ...
                             'inverted', {{'invert the pose'}});
            steps = undoing.(convention.form);
            if convention.factor ~= 1
                steps{end + 1} = sprintf('multiply t by %g', convention.factor);
                [factors, names] = known_factors(unit);
                if any(factors == convention.factor)
                    steps{end} = [steps{end}, ', from ', names{factors == convention.factor}, ' to ', unit];
                end
            end
            if convention.camera > 1
                signed = {'-z', '-y', '-x', '', 'x', 'y', 'z'};
                changed = strjoin(signed(4 + (1:3) * matrix_of(convention.camera)'), ', ');
                known = repmat(', as from OpenGL to OpenCV', 1, strcmp(changed, 'x, -y, -z'));
                steps{end + 1} = ['change the camera''s axes (x, y, z) to (', changed, ')', known, ...
                                  ', by multiplying R and t on the left by ', matrix_text(convention.camera)];
            end
            if convention.turn > 1
                steps{end + 1} = ['change the model''s axes, by multiplying R on the right by ', ...
                                  matrix_text(convention.turn)];
            end
            text = strjoin(steps, '; then ');
        end

    end
end

function table_rows = all_axes()
    % The 48 matrices, each by rows. The identity comes first, then the flips alone.
    persistent known
    if isempty(known)
        orders = repelem(sortrows(perms(1:3)), 8, 1);
        signs = repmat(1 - 2 * (dec2bin(0:7) - '0'), 6, 1);
        known = accumarray([repmat((1:48)', 3, 1), reshape(orders + [0 3 6], [], 1)], signs(:));
    end
    table_rows = known;
end

function matrix = matrix_of(number)
    flips = all_axes();
    matrix = reshape(flips(number, :), 3, 3)';
end

function text = matrix_text(number)
    text = sprintf('[%d %d %d; %d %d %d; %d %d %d]', matrix_of(number)');
end

function values = traces(matrices)
    % The dot product of each matrix with each of the 48. A sparse product wakes no BLAS threads.
    values = full(matrices * sparse(all_axes()'));
end

function rotation = rotations(poses)
    rotation = poses(:, [1:3, 5:7, 9:11]);
end

function rotation = transposed(rotation)
    rotation = rotation(:, [1 4 7 2 5 8 3 6 9]);
end

function result = product(left, right)
    % Row by row, 3-by-3 matrices times 3-by-3 matrices or vectors. All are written by rows.
    width = size(right, 2) / 3;
    terms = reshape(left, size(left, 1), 1, 3, 3) .* reshape(right, size(right, 1), width, 3);
    result = reshape(sum(terms, 3), size(terms, 1), 3 * width);
end

function lengths = lengths_of(poses)
    lengths = sqrt(sum(poses(:, 4:4:12).^2, 2));
end

function answer = is_aligned(dot_products)
    % Two rotations are within 15 degrees. That needs no model.
    answer = dot_products > 1 + 2 * cos(15 * pi / 180);
end

function marks = aligning_turns(pred, truth)
    % Mark, as n-by-48, the turns that bring each rotation close to the true one.
    marks = is_aligned(traces(product(transposed(pred), truth)));
end

function answer = is_near(along, lengths, true_lengths, by_place)
    % Judge two translations by their dot product, ALONG, and their lengths. They must be within a fifth
    % of the distance, and for a hit by place within 3 degrees as the camera sees them.
    answer = lengths.^2 + true_lengths.^2 - 2 * along < (0.2 * true_lengths).^2;
    if by_place
        answer = answer & along > cos(3 * pi / 180) * lengths .* true_lengths;
    end
end

function [factors, names] = known_factors(unit)
    names = {'metres', 'decimetres', 'centimetres', 'millimetres', 'micrometres', 'inches', 'feet'};
    metres = [1, 0.1, 0.01, 0.001, 1e-6, 0.0254, 0.3048];
    factors = metres / metres(strcmp(unit, names));
end

function factor = factor_of(ratios, unit)
    % The median ratio, as that of a known unit if one is near, or else to two digits.
    least_factor = 1.8; % Nearer to 1, it is a system's bias in depth and no unit.
    unit_slack = 1.15;
    ratios = sort(ratios(ratios > 0 & ratios < Inf));
    factor = 1;
    if isempty(ratios)
        return
    end
    middle = (ratios(ceil(end / 2)) + ratios(floor(end / 2) + 1)) / 2;
    if middle <= 1 / least_factor || middle >= least_factor
        known = known_factors(unit);
        near = known(middle ./ known > 1 / unit_slack & middle ./ known < unit_slack);
        candidates = [near, str2double(sprintf('%.2g', middle))];
        factor = candidates(1);
    end
end
