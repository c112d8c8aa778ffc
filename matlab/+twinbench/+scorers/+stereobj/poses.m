classdef poses
    %POSES Read a set of poses, predicted or true, from a submission file or from memory.

    methods (Static)

        function poses = read_poses(given, role, run, takes_numbers)
            %READ_POSES Read either form of submission, or a struct array, into metres.
            %   POSES has source, form, split ([] if unnamed) and classes (a cell column, with those that
            %   have no row). It has a row for each frame in keys (the columns class, sequence and
            %   frame), pose, is_null and is_square (given as 4-by-4). A row of pose is the twelve numbers
            %   of [R t], read by rows; it is NaN where is_null. Those that were set aside are is_faulty,
            %   and count as null.
            %
            %   With TAKES_NUMBERS, a sequence or frame in memory may be a whole number. A writer does not
            %   take them: EvalAI would count 7 as a miss of 000007.
            last_row_slack = 1e-6; % Inverting a 4-by-4 matrix leaves rounding errors there.
            if ischar(given)
                [poses, values, faults] = from_file(given, run);
            else
                [poses, values, faults] = from_memory(given, role, run, nargin > 3 && takes_numbers);
            end
            if isempty(values.is_null)
                % Where nothing is left, it is the whole layout that is wrong.
                run.refuse('stereobj:layout', numel(faults), @(k) faults{k});
            else
                run.set_aside('stereobj:layout', numel(faults), @(k) faults{k});
            end
            poses.pose = values.numbers(:, 1:12);
            % A failed estimate is often NaN throughout, last row included.
            ends_well = all(abs(values.numbers(:, 13:16) - [0 0 0 1]) <= last_row_slack, 2);
            finite = twinbench.scorers.stereobj.poses.is_finite(poses);
            poses.is_square = values.is_square & (ends_well | ~finite);
            poses.is_null = ~(values.is_plain | poses.is_square);
            poses.is_faulty = poses.is_null & ~values.is_null;
            poses.pose(poses.is_faulty, :) = NaN;
            poses.pose(:, 4:4:12) = poses.pose(:, 4:4:12) / ...
                twinbench.kit.own_poses.per_metre(run.options.unit);
            rule = ['a pose must be three rows of four numbers, [R | t], or 4x4 with the last row ', ...
                    '0 0 0 1. Convert a flat list, a transposed matrix, a quaternion or separate R and ', ...
                    't to that.'];
            names = twinbench.scorers.stereobj.poses.row_names(poses.keys);
            run.set_aside('stereobj:pose', poses.is_faulty, ...
                          @(row) sprintf('%s, %s: %s', poses.source, names(row), rule));
        end

        function finite = is_finite(poses)
            %IS_FINITE Mark the rows that can be measured.
            finite = all(isfinite(poses.pose), 2);
        end

        function poses = rows_where(poses, kept)
            %ROWS_WHERE The marked rows.
            poses.keys = twinbench.core.groups.take(poses.keys, kept);
            poses.pose = poses.pose(kept, :);
            poses.is_null = poses.is_null(kept, :);
            poses.is_square = poses.is_square(kept, :);
            poses.is_faulty = poses.is_faulty(kept, :);
        end

        function name = only_class(poses)
            %ONLY_CLASS The class of poses that are to be in the single-class form.
            if numel(poses.classes) ~= 1
                error('twinbench:stereobj:form', ...
                      ['%s has %d classes; the single form needs one. Give one class, or choose the ', ...
                       'merged form.'], poses.source, numel(poses.classes));
            end
            name = poses.classes{1};
        end

        function names = row_names(keys)
            %ROW_NAMES The function that names a row in messages, as class/sequence/frame.
            names = @(row) [keys.class{row}, '/', keys.sequence{row}, '/', keys.frame{row}];
        end

        function keys = joined_keys(parts)
            %JOINED_KEYS The keys of a struct array of PARTS, one after another.
            keys = struct('class', {vertcat(parts.class)}, 'sequence', {vertcat(parts.sequence)}, ...
                          'frame', {vertcat(parts.frame)});
        end

        function [codes, names, identity] = coded(keys)
            %CODED The keys as F-by-3 places among the sorted, distinct names, and those three lists.
            %   IDENTITY is one number for each row, which sorts as its three names do.
            [codes, names] = cellfun(@(column) twinbench.scorers.stereobj.poses.column_codes(column), ...
                                     {keys.class, keys.sequence, keys.frame}, 'UniformOutput', false);
            codes = [codes{:}];
            identity = zeros(size(codes, 1), 1);
            if nargout > 2 && ~isempty(codes)
                [~, ~, identity(:)] = unique(codes, 'rows');
            end
        end

        function [codes, names] = column_codes(column)
            %COLUMN_CODES The place of each name among the sorted, distinct names, and those.
            codes = zeros(numel(column), 1);
            names = cell(0, 1);
            if ~isempty(column)
                % Classes and sequences come in long runs, so only the first of each run is sorted.
                opens = [true; ~strcmp(column(2:end, 1), column(1:end - 1, 1))];
                [names, ~, code] = unique(column(opens));
                codes(:) = code(cumsum(opens));
            end
        end

    end
end

function [poses, values, faults] = from_file(path, run)
    tree = twinbench.formats.JsonTree(path, run);
    classes = tree.member(1, 'pred');
    if classes == 0
        refuse(path, 'it has no "pred"');
    end
    poses = struct('source', path, 'form', 'merged', 'split', text_of(tree, 'split', path));
    only = text_of(tree, 'cls_type', path);
    repeats = 0;
    if isempty(only)
        if tree.kinds(classes) ~= '{'
            refuse(path, '"pred" is not an object');
        end
        written = tree.counts(classes);
        [classes, ~, names] = tree.members(classes);
        repeats = written - numel(classes);
    else
        poses.form = 'single';
        names = {only};
    end
    [sequences, class_of, sequence_names] = tree.members(classes);
    % What is not an object has no members, so the rest is read without it.
    odd = twinbench.core.groups.where(tree.kinds(sequences) ~= '{');
    odd_names = [names(tree.kinds(classes) ~= '{', 1)
                 arrayfun(@(k) [names{class_of(k)}, '/', sequence_names{k}], odd, 'UniformOutput', false)];
    faults = cellfun(@(name) layout_message(path, [name, ' is not an object']), odd_names, ...
                     'UniformOutput', false);
    [nodes, sequence_of, frames] = tree.members(sequences);
    parents = [classes; sequences];
    written = sum(tree.counts(parents) .* (tree.kinds(parents) == '{'));
    run.note('repeated-names', repeats + written - numel(sequences) - numel(nodes), 'source', path);
    poses.classes = names;
    poses.keys = struct('class', {names(class_of(sequence_of, 1), 1)}, ...
                        'sequence', {sequence_names(sequence_of, 1)}, 'frame', {frames});

    values.is_null = tree.kinds(nodes) == 'z';
    [values.numbers, values.is_square] = tree.matrices(nodes, [4 4]);
    [plain, values.is_plain] = tree.matrices(nodes, [3 4]);
    values.numbers(values.is_plain, 1:12) = plain(values.is_plain, :);
end

function [poses, values, faults] = from_memory(given, role, run, takes_numbers)
    if ~isstruct(given) || ~all(isfield(given, {'class', 'sequence', 'frame', 'pose'}))
        % JSONDECODE rewrites keys such as 000007, so its output cannot stand for the file.
        error('twinbench:stereobj:layout', ...
              '%s must be a path, or a struct array with class, sequence, frame and pose.', role);
    end
    is_key = true(numel(given), 1);
    for name = {'class', 'sequence', 'frame'}
        column = reshape({given.(name{1})}, [], 1);
        if takes_numbers && ~strcmp(name{1}, 'class')
            column = twinbench.core.ids.id_texts(column);
        end
        is_key = is_key & cellfun('isclass', column, 'char') & cellfun('size', column, 1) <= 1;
        keys.(name{1}) = column;
    end
    rule = ['give class, sequence and frame, each as text, such as "000007". Only in scoring may a ', ...
            'sequence or frame be a whole number.'];
    faults = arrayfun(@(k) sprintf('%s, entry %d: %s', role, k, rule), find(~is_key), 'UniformOutput', false);
    given = given(is_key);
    keys = twinbench.core.groups.take(keys, is_key);
    % As with equal keys in a file, the later pose wins and keeps the earlier place.
    [~, ~, identity] = twinbench.scorers.stereobj.poses.coded(keys);
    [~, place] = twinbench.core.groups.unique_stable(identity);
    last = zeros(max([place; 0]), 1);
    last(place) = 1:numel(place);
    run.note('repeated-names', numel(place) - numel(last), 'source', role);
    poses = struct('source', role, 'form', 'merged', 'split', [], ...
                   'classes', {twinbench.core.groups.unique_stable(keys.class)}, ...
                   'keys', twinbench.core.groups.take(keys, last));

    matrices = reshape({given(last).pose}, [], 1);
    is_numeric = cellfun(@isnumeric, matrices) & cellfun('isreal', matrices);
    height = cellfun('size', matrices, 1) .* ...
        (is_numeric & cellfun('size', matrices, 2) == 4 & cellfun('ndims', matrices) == 2);
    values = struct('is_null', is_numeric & cellfun('isempty', matrices), ...
                    'is_plain', height == 3, 'is_square', height == 4, ...
                    'numbers', NaN(numel(matrices), 16));
    for h = 3:4
        chosen = cellfun(@double, matrices(height == h), 'UniformOutput', false);
        values.numbers(height == h, 1:4 * h) = reshape(vertcat(chosen{:})', 4 * h, [])';
    end
end

function text = text_of(tree, key, path)
    node = tree.member(1, key);
    text = [];
    if node > 0
        text = char(tree.texts(node));
        if isempty(text)
            refuse(path, ['"', key, '" is not a name']);
        end
    end
end

function refuse(path, fault)
    error('twinbench:stereobj:layout', '%s', layout_message(path, fault));
end

function message = layout_message(path, fault)
    message = [path, ': ', fault, '. Write {"split": ..., "pred": {class: {sequence: {frame: ', ...
               'pose}}}}, or for one class {"cls_type": class, "split": ..., "pred": ', ...
               '{sequence: {frame: pose}}}.'];
end
