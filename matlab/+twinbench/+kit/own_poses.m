classdef own_poses
    %OWN_POSES Turn a user's model files, rotations and translations into points and poses.
    %   The help of the public function of the same name gives the shapes and units.

    methods (Static)

        function [points, faces] = read_model(path)
            %READ_MODEL An object's points and triangles from a .ply, .obj, .stl or .xyz file.
            if ~ischar(path) || ~isrow(path)
                error('twinbench:evaluate:usage', 'Call read_model with the path of a file.');
            end
            model = twinbench.formats.models.read_mesh(path);
            [points, faces] = deal(model.points, model.faces);
        end

        function poses = make_poses(rotations, translations, form, unit, to_unit)
            %MAKE_POSES Poses [R, t] as 3 x 4 x F.
            [largest, units] = deal(1e70, {'m', 'cm', 'mm'});
            form = one_of('form', form, {'matrix', 'wxyz', 'xyzw', 'rotvec'});
            [unit, to_unit] = deal(one_of('unit', unit, units), one_of('to_unit', to_unit, units));
            widths = struct('matrix', 9, 'wxyz', 4, 'xyzw', 4, 'rotvec', 3);
            turns = as_rows(rotations, 'rotations', widths.(form));
            shifts = as_rows(translations, 'translations', 3);
            if size(turns, 1) ~= size(shifts, 1)
                error('twinbench:pose:count', 'rotations has %d and translations %d. Give one for each.', ...
                      size(turns, 1), size(shifts, 1));
            end
            usable = all(abs([turns, shifts]) <= largest, 2);
            if any(strcmp(form, {'wxyz', 'xyzw'}))
                usable = usable & any(abs(turns) >= 1 / largest, 2);
            end
            shifts = shifts * twinbench.kit.own_poses.per_metre(to_unit) / ...
                twinbench.kit.own_poses.per_metre(unit);
            poses = reshape([matrices(turns, form), shifts]', 3, 4, []);
            poses(:, :, ~usable) = NaN;
        end

        function count = per_metre(unit)
            %PER_METRE How many of the UNIT m, cm or mm make a metre.
            counts = struct('m', 1, 'cm', 100, 'mm', 1000);
            count = counts.(unit);
        end

    end
end

function choice = one_of(name, value, choices)
    if ~ischar(value) || ~any(strcmpi(value, choices))
        error('twinbench:options:value', 'The option %s must be one of %s, not %s.', ...
              name, strjoin(choices, ', '), twinbench.core.values.describe(value));
    end
    choice = lower(value);
end

function numbers = as_rows(value, name, width)
    % A row for each item. A matrix has the WIDTH 9, and is read by columns.
    if ~isnumeric(value) || ~isreal(value)
        error('twinbench:pose:poses', '%s must be an array of real numbers.', name);
    end
    numbers = full(double(value));
    if width == 9 && ndims(value) <= 3 && size(value, 1) == 3 && size(value, 2) == 3
        numbers = reshape(numbers, 9, [])';
    elseif width == 9
        error('twinbench:pose:poses', '%s must be 3 x 3 x F, not %s.', name, mat2str(size(value)));
    elseif isequal(size(value), [width, 1])
        numbers = numbers';
    elseif ~ismatrix(value) || size(value, 2) ~= width
        error('twinbench:pose:poses', '%s must be F x %d or a single one, not %s.', ...
              name, width, mat2str(size(value)));
    end
end

function entries = matrices(turns, form)
    % Each rotation's matrix in a row, read by columns.
    switch form
        case 'matrix'
            entries = turns;
            return
        case 'rotvec'
            angles = sqrt(sum(turns.^2, 2));
            turns = [cos(angles / 2), turns .* (sin(angles / 2) ./ max(angles, realmin))];
        case 'xyzw'
            turns = turns(:, [4, 1, 2, 3]);
    end
    turns = turns ./ sqrt(sum(turns.^2, 2));
    [w, x, y, z] = deal(turns(:, 1), turns(:, 2), turns(:, 3), turns(:, 4));
    entries = [1 - 2 * (y.^2 + z.^2), 2 * (x .* y + w .* z), 2 * (x .* z - w .* y), ...
               2 * (x .* y - w .* z), 1 - 2 * (x.^2 + z.^2), 2 * (y .* z + w .* x), ...
               2 * (x .* z + w .* y), 2 * (y .* z - w .* x), 1 - 2 * (x.^2 + y.^2)];
end
