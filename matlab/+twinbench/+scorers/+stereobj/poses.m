classdef poses
    %POSES Read a set of poses, predicted or true, from a submission file or from memory.

    methods (Static)

        function poses = read_poses(given, role, run)
            %READ_POSES A set of poses, predicted or true, from either form of file or a struct array.
            %   POSES has source, form, split ([] if unnamed), classes (a cell column, with those that have
            %   no row) and rows: the columns class, sequence, frame, pose, is_null and is_square. A row of
            %   pose is the twelve numbers of [R t], read by rows; it is NaN where is_null.

            if isempty(run)
                run = twinbench.core.Run.of('stereobj');
            end
            if ischar(given)
                [poses, values] = from_file(given, run);
            else
                [poses, values] = from_memory(given, role);
            end
            % A failed estimate is often NaN throughout, last row included.
            is_square = values.is_square & (all(values.numbers(:, 13:16) == [0 0 0 1], 2) | ...
                                            ~all(isfinite(values.numbers(:, 1:12)), 2));
            is_sound = values.is_plain | is_square | values.is_null;
            wrong = find(~is_sound);
            rule = 'a pose must be three rows of four numbers, [R | t], or 4x4 with the last row 0 0 0 1.';
            place = @(k) twinbench.scorers.stereobj.poses.place(poses.rows, wrong(k));
            run.refuse_each(numel(wrong), 'twinbench:stereobj:pose', ...
                            @(k) sprintf('%s, %s: %s', poses.source, place(k), rule));
            poses.rows.pose = values.numbers(:, 1:12);
            poses.rows.is_null = values.is_null;
            poses.rows.is_square = is_square;
            if ~isempty(wrong)
                poses.rows = twinbench.core.groups.take(poses.rows, is_sound);
            end
        end

        function text = place(records, row)
            %PLACE A row's name for messages.

            text = [records.class{row}, '/', records.sequence{row}, '/', records.frame{row}];
        end

        function [codes, identity, names] = coded(records)
            %CODED The class, sequence and frame of each row as places among their sorted, distinct NAMES.
            %   CODES is F-by-3. IDENTITY is one number for each row, which sorts as its three names do.

            parts = {records.class, records.sequence, records.frame};
            codes = zeros(numel(records.class), 3);
            identity = zeros(size(codes, 1), 1);
            names = repmat({cell(0, 1)}, 1, 3);
            if isempty(codes)
                return
            end
            for k = 1:3
                % Classes and sequences come in long runs, so only the first of each run is sorted.
                column = parts{k};
                opens = [true; ~strcmp(column(2:end, 1), column(1:end - 1, 1))];
                [names{k}, ~, code] = unique(column(opens));
                codes(:, k) = code(cumsum(opens));
            end
            [~, ~, identity(:)] = unique(codes, 'rows');
        end

        function truth = one_class(truth, name)
            %ONE_CLASS The true poses of one class.

            if ~any(strcmp(name, truth.classes))
                error('twinbench:stereobj:noMatch', '%s has no class ''%s''. It has: %s.', ...
                      truth.source, name, strjoin(truth.classes', ', '));
            end
            truth.classes = {name};
            truth.rows = twinbench.core.groups.take(truth.rows, strcmp(name, truth.rows.class));
        end

        function name = only_class(poses)
            %ONLY_CLASS The class of poses that are to be in the single-class form.

            if numel(poses.classes) ~= 1
                error('twinbench:stereobj:form', '%s has %d classes; the single form needs one.', ...
                      poses.source, numel(poses.classes));
            end
            name = poses.classes{1};
        end

        function note_rows(run, code, records, mask, varargin)
            %NOTE_ROWS Add a note that counts the rows in MASK and names the first.

            if any(mask)
                run.note(code, nnz(mask), 'frame', ...
                         twinbench.scorers.stereobj.poses.place(records, find(mask, 1)), varargin{:});
            end
        end

    end
end

function [poses, values] = from_file(path, run)
    tree = twinbench.formats.JsonTree(path, run);
    classes = tree.member(1, 'pred');
    if classes == 0
        refuse(path, 'it has no "pred"');
    end
    poses = struct('source', path, 'form', 'merged', 'split', text_of(tree, 'split', path));
    only = text_of(tree, 'cls_type', path);
    if isempty(only)
        if tree.kinds(classes) ~= '{'
            refuse(path, '"pred" is not an object');
        end
        [classes, ~, names] = tree.members(classes);
    else
        poses.form = 'single';
        names = {only};
    end
    need_objects(tree, classes, @(k) names{k}, path, run);
    [sequences, class_of, sequence_names] = tree.members(classes);
    need_objects(tree, sequences, @(k) [names{class_of(k)}, '/', sequence_names{k}], path, run);
    [nodes, sequence_of, frames] = tree.members(sequences);
    poses.classes = names;
    poses.rows = struct('class', {names(class_of(sequence_of, 1), 1)}, ...
                        'sequence', {sequence_names(sequence_of, 1)}, 'frame', {frames});

    values.is_null = tree.kinds(nodes) == 'z';
    [values.numbers, values.is_square] = tree.matrices(nodes, [4 4]);
    [plain, values.is_plain] = tree.matrices(nodes, [3 4]);
    values.numbers(values.is_plain, 1:12) = plain(values.is_plain, :);
end

function [poses, values] = from_memory(given, role)
    if ~isstruct(given) || ~all(isfield(given, {'class', 'sequence', 'frame', 'pose'}))
        % JSONDECODE rewrites keys such as 000007, so its output cannot stand for the file.
        error('twinbench:stereobj:layout', ...
              '%s must be a path, or a struct array with class, sequence, frame and pose.', role);
    end
    for name = {'class', 'sequence', 'frame'}
        column = reshape({given.(name{1})}, [], 1);
        if ~iscellstr(column)
            column = cellfun(@twinbench.core.values.plain_text, column, 'UniformOutput', false);
        end
        if ~iscellstr(column) || any(cellfun('size', column, 1) > 1)
            error('twinbench:stereobj:layout', '%s: each %s must be text, such as ''000007''.', ...
                  role, name{1});
        end
        records.(name{1}) = column;
    end
    % As with equal keys in a file, the later pose wins and keeps the earlier place.
    [~, identity] = twinbench.scorers.stereobj.poses.coded(records);
    [~, place] = twinbench.core.groups.unique_stable(identity);
    last = zeros(max([place; 0]), 1);
    last(place) = 1:numel(place);
    poses = struct('source', role, 'form', 'merged', 'split', [], ...
                   'classes', {twinbench.core.groups.unique_stable(records.class)}, ...
                   'rows', twinbench.core.groups.take(records, last));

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

function need_objects(tree, nodes, name_of, path, run)
    % What is not an object has no members, so a check goes on without it.
    wrong = find(tree.kinds(nodes) ~= '{');
    run.refuse_each(numel(wrong), 'twinbench:stereobj:layout', ...
                    @(k) layout_message(path, [name_of(wrong(k)), ' is not an object']));
end

function refuse(path, fault)
    error('twinbench:stereobj:layout', '%s', layout_message(path, fault));
end

function message = layout_message(path, fault)
    message = [path, ': ', fault, '. Write {"split": ..., "pred": {class: {sequence: {frame: ', ...
               'pose}}}}, or for one class {"cls_type": class, "split": ..., "pred": ', ...
               '{sequence: {frame: pose}}}.'];
end
