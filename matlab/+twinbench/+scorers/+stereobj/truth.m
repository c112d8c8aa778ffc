classdef truth
    %TRUTH Read the true poses from a merged file, from memory, or from the data set's root.

    methods (Static)

        function truth = read_true_poses(gt, only, split, labels_dir, run)
            %READ_TRUE_POSES The poses of the class ONLY, or of all if that is [], as READ_POSES gives them.
            %   GT is a merged file, a struct array, or the data set's root, which is read for SPLIT.

            if ischar(gt) && isfolder(gt)
                labels_dir = twinbench.core.options.with_defaults({labels_dir}, gt);
                truth = read_root(gt, only, split, labels_dir, run);
            else
                truth = twinbench.scorers.stereobj.poses.read_poses(gt, 'The ground truth', run);
                if ischar(only)
                    truth = twinbench.scorers.stereobj.poses.one_class(truth, only);
                end
            end
            check_names(truth.classes, truth.source);
            if any(strcmp('mean', truth.classes))
                error('twinbench:stereobj:name', ...
                      '%s: ''mean'' names the mean over the classes. Rename that class.', truth.source);
            end
            unfilled = {'any class'};
            if ~isempty(truth.classes)
                unfilled = truth.classes(~ismember(truth.classes, truth.rows.class));
            end
            if ~isempty(unfilled)
                error('twinbench:stereobj:noFrames', ...
                      '%s has no frames of %s, so there is nothing to score.', truth.source, unfilled{1});
            end
            wrong = find(~all(isfinite(truth.rows.pose), 2), 1);
            if ~isempty(wrong)
                error('twinbench:stereobj:pose', '%s, %s: a true pose cannot be null, NaN or infinite.', ...
                      truth.source, twinbench.scorers.stereobj.poses.place(truth.rows, wrong));
            end
        end

    end
end

function truth = read_root(root, only, split, labels_dir, run)
    % The true poses in the data set's split and label files, as READ_POSES gives them.

    names = cell(1, 0);
    if isfolder(fullfile(root, 'split'))
        names = twinbench.core.paths.list_folder(fullfile(root, 'split'));
    end
    stems = regexprep(names, '\.json(\.gz)?$', '', 'ignorecase');
    wanted = ~strcmp(stems, names) & strncmp(stems, [split, '_'], numel(split) + 1);
    if ischar(only)
        wanted = wanted & strcmp(stems, [split, '_', only]);
    end
    if ~any(wanted)
        missing = [split, '_', twinbench.core.options.with_defaults({only}, 'CLASS'), '.json'];
        error('twinbench:file:missing', ...
              'There is no file %s. Check the root, the split and the class.', ...
              fullfile(root, 'split', missing));
    end
    classes = cellfun(@(stem) stem(numel(split) + 2:end), stems(wanted), 'UniformOutput', false);
    names = names(wanted);
    % A plain file sorts before its compressed copy.
    [classes, order] = unique(classes, 'first');
    each = cellfun(@(name, file) read_split(fullfile(root, 'split', file), name, run), ...
                   classes(:), reshape(names(order), [], 1));
    records = struct('class', {vertcat(each.class)}, 'sequence', {vertcat(each.sequence)}, ...
                     'frame', {vertcat(each.frame)});
    [records.pose, instances] = read_labels(records, labels_dir, run);
    twinbench.scorers.stereobj.poses.note_rows(run, 'first-instance', records, instances > 1);
    truth = struct('source', root, 'form', 'merged', 'split', split, 'classes', {classes(:)}, ...
                   'rows', records);
end

function records = read_split(path, name, run)
    tree = twinbench.formats.JsonTree(path, run);
    [sequences, ~, sequence_names] = tree.members(1);
    [frames, owner] = tree.children(sequences);
    if tree.kinds(1) ~= '{' || any(tree.kinds(sequences) ~= '[') || any(tree.kinds(frames) ~= '"')
        error('twinbench:stereobj:layout', ...
              '%s must list frames as text by sequence: {"seq_a": ["000007"]}.', path);
    end
    records = struct('class', {repmat({name}, numel(frames), 1)}, ...
                     'sequence', {sequence_names(owner, 1)}, 'frame', {tree.texts(frames)});
    [~, identity, names] = twinbench.scorers.stereobj.poses.coded(records);
    check_names([sequence_names; names{3}], path);
    repeated = find(~twinbench.core.groups.is_first(identity), 1);
    if ~isempty(repeated)
        error('twinbench:stereobj:layout', '%s lists %s twice. Keep one.', ...
              path, twinbench.scorers.stereobj.poses.place(records, repeated));
    end
end

function [pose, instances] = read_labels(records, folder, run)
    % A label file holds every object in its frame, so it is read once for all of them.
    files_at_once = 2000;
    pose = zeros(numel(records.class), 12);
    instances = zeros(numel(records.class), 1);
    if isempty(instances)
        return
    end
    codes = twinbench.scorers.stereobj.poses.coded(records);
    [~, file_of] = twinbench.core.groups.unique_stable(codes(:, 2) * numel(instances) + codes(:, 3));
    first = twinbench.core.groups.is_first(file_of);
    paths = strcat({[folder, filesep]}, records.sequence(first), {filesep}, ...
                   records.frame(first), {'_rt_label.json'});
    for k = twinbench.core.groups.where(~isfile(paths))'
        found = twinbench.formats.files.find_file(folder, paths{k}(numel(folder) + 2:end));
        paths{k} = twinbench.core.options.with_defaults({found}, paths{k});
    end
    for start = 1:files_at_once:numel(paths)
        batch = paths(start:min(end, start + files_at_once - 1));
        [tree, labels] = parsed_together(batch, run);
        chosen = twinbench.core.groups.where(file_of >= start & file_of < start + files_at_once);
        file = file_of(chosen) - start + 1;
        [pose(chosen, :), instances(chosen), sound] = labelled_poses(tree, labels(file, 1), ...
                                                                     records.class(chosen));
        wrong = find(~sound, 1);
        if ~isempty(wrong)
            error('twinbench:stereobj:label', ...
                  ['%s has no pose of %s. "class" must name it under a key for which "rt" has ', ...
                   '"R" (3x3) and "t" (three numbers).'], ...
                  batch{file(wrong)}, records.class{chosen(wrong)});
        end
    end
end

function [tree, labels] = parsed_together(paths, run)
    % One long list parses far faster than many small files.
    found = twinbench.core.Run.of('stereobj');
    bytes_of = @(path) twinbench.formats.text.read_bytes(path, found);
    pieces = [cellfun(bytes_of, paths', 'UniformOutput', false)
              repmat({uint8(',')}, 1, numel(paths))];
    pieces{end} = uint8(']');
    joined = [uint8('['), pieces{:}];
    try
        tree = twinbench.formats.JsonTree(paths{1}, found, joined);
        labels = tree.children(1);
    catch failure
        name_faulty_file(paths, run);
        rethrow(failure);
    end
    if numel(labels) ~= numel(paths) || ...
            ~isempty(found.notes.worded(twinbench.core.catalog.entry('stereobj'), {}))
        name_faulty_file(paths, run);
    end
end

function name_faulty_file(paths, run)
    for k = 1:numel(paths)
        twinbench.formats.JsonTree(paths{k}, run);
    end
end

function [pose, instances, sound] = labelled_poses(tree, labels, classes)
    % The pose of each class's first instance in its label, and how many instances it has.
    [listed, row, keys] = tree.members(tree.member(labels, 'class'));
    hits = flipud(twinbench.core.groups.where(strcmp(tree.texts(listed), classes(row, 1))));
    instances = twinbench.core.groups.sum_by(row(hits), 1, numel(labels));
    key = cell(size(labels));
    key(row(hits)) = keys(hits);

    [entries, row, keys] = tree.members(tree.member(labels, 'rt'));
    hits = strcmp(keys, key(row, 1));
    entry = zeros(size(labels));
    entry(row(hits)) = entries(hits);
    [rotation, sound] = tree.matrices(tree.member(entry, 'R'), [3 3]);
    translation = NaN(numel(labels), 3);
    has_translation = false(size(sound));
    nodes = tree.member(entry, 't');
    for shape = {3, [3 1], [1 3]}
        [values, fits] = tree.matrices(nodes, shape{1});
        translation(fits, :) = values(fits, :);
        has_translation = has_translation | fits;
    end
    sound = sound & has_translation;
    pose = [rotation, translation];
    pose = pose(:, [1 2 3 10 4 5 6 11 7 8 9 12]);
end

function check_names(names, source)
    % Refuse names that would lead out of the folder in which they name a file.

    wrong = cellfun('isempty', names) | ...
        ~cellfun('isempty', regexp(names, '^\.\.?$|[/\\\x00-\x1f]|^[A-Za-z]:', 'once'));
    if any(wrong)
        error('twinbench:stereobj:name', ...
              '%s: ''%s'' must be a plain name, not empty and not a path.', ...
              source, names{find(wrong, 1)});
    end
end
