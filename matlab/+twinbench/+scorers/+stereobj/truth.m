classdef truth
    %TRUTH Read the true poses from a merged file, from memory, or from the data set's root.

    methods (Static)

        function answer = is_root(gt)
            %IS_ROOT Tell the data set's root from the other kinds of ground truth.
            answer = ischar(gt) && isfolder(gt);
        end

        function truth = read_true_poses(gt, only, split, run)
            %READ_TRUE_POSES The true poses of the class ONLY, or of all for [].
            %   A root is read for SPLIT, or for val if that is []. TRUTH is as READ_POSES gives it.
            if twinbench.scorers.stereobj.truth.is_root(gt)
                truth = read_root(gt, only, split, run);
            else
                truth = twinbench.scorers.stereobj.poses.read_poses(gt, 'The ground truth', run, true);
                if ischar(only)
                    truth = twinbench.scorers.stereobj.truth.one_class(truth, only);
                end
            end
            check_names(truth.classes, truth.source);
            if any(strcmp('mean', truth.classes))
                error('twinbench:stereobj:name', ...
                      '%s: ''mean'' names the mean over the classes. Rename that class.', truth.source);
            end
            unfilled = {'any class'};
            if ~isempty(truth.classes)
                unfilled = truth.classes(~ismember(truth.classes, truth.keys.class));
            end
            if ~isempty(unfilled)
                error('twinbench:stereobj:noFrames', ...
                      ['%s has no frames of %s, so there is nothing to score. Add them, or leave the ', ...
                       'class out.'], truth.source, unfilled{1});
            end
            wrong = find(~twinbench.scorers.stereobj.poses.is_finite(truth), 1);
            if ~isempty(wrong)
                names = twinbench.scorers.stereobj.poses.row_names(truth.keys);
                error('twinbench:stereobj:pose', ...
                      ['%s, %s: a true pose cannot be null, NaN or infinite. Correct it, or leave the ', ...
                       'frame out.'], truth.source, names(wrong));
            end
        end

        function truth = one_class(truth, name)
            %ONE_CLASS The true poses of one class.
            if ~any(strcmp(name, truth.classes))
                error('twinbench:stereobj:noMatch', '%s has no class ''%s''. It has: %s.', ...
                      truth.source, name, strjoin(truth.classes', ', '));
            end
            truth = twinbench.scorers.stereobj.poses.rows_where(truth, strcmp(name, truth.keys.class));
            truth.classes = {name};
        end

    end
end

function truth = read_root(root, only, split, run)
    names = cell(1, 0);
    if isfolder(fullfile(root, 'split'))
        names = twinbench.core.paths.list_folder(fullfile(root, 'split'));
    end
    stems = regexprep(names, '\.json(\.gz)?$', '', 'ignorecase');
    is_assumed = isempty(split);
    split = twinbench.core.options.with_defaults({split}, 'val');
    wanted = ~strcmp(stems, names) & strncmp(stems, [split, '_'], numel(split) + 1);
    run.note('assumed-split', is_assumed & ~strcmp(stems, names) & ~wanted);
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
    keys = twinbench.scorers.stereobj.poses.joined_keys(each);
    folder = twinbench.core.options.with_defaults({run.options.labels_dir}, root);
    [pose, instances] = read_labels(keys, folder, run);
    pose(:, 4:4:12) = pose(:, 4:4:12) / twinbench.kit.own_poses.per_metre(run.options.unit);
    run.note('first-instance', instances > 1, twinbench.scorers.stereobj.poses.row_names(keys));
    never = false(size(instances));
    truth = struct('source', root, 'form', 'merged', 'split', split, 'classes', {classes(:)}, ...
                   'keys', keys, 'pose', pose, 'is_null', never, 'is_square', never, 'is_faulty', never);
end

function keys = read_split(path, name, run)
    tree = twinbench.formats.JsonTree(path, run);
    [sequences, ~, sequence_names] = tree.members(1);
    [frames, owner] = tree.children(sequences);
    if tree.kinds(1) ~= '{' || any(tree.kinds(sequences) ~= '[') || any(tree.kinds(frames) ~= '"')
        error('twinbench:stereobj:layout', ...
              '%s must list frames as text by sequence: {"seq_a": ["000007"]}.', path);
    end
    keys = struct('class', {repmat({name}, numel(frames), 1)}, ...
                  'sequence', {sequence_names(owner, 1)}, 'frame', {tree.texts(frames)});
    [~, names, identity] = twinbench.scorers.stereobj.poses.coded(keys);
    check_names([sequence_names; names{3}], path);
    repeated = find(~twinbench.core.groups.is_first(identity), 1);
    if ~isempty(repeated)
        name_of = twinbench.scorers.stereobj.poses.row_names(keys);
        error('twinbench:stereobj:layout', '%s lists %s twice. Keep one.', path, name_of(repeated));
    end
end

function [pose, instances] = read_labels(keys, folder, run)
    % Each row's pose, and how many instances of its class the label has.
    % A label file holds every object in its frame, so it is read once for all of them.
    files_at_once = 2000;
    pose = zeros(numel(keys.class), 12);
    instances = zeros(numel(keys.class), 1);
    if isempty(instances)
        return
    end
    codes = twinbench.scorers.stereobj.poses.coded(keys);
    [~, file_of] = twinbench.core.groups.unique_stable(codes(:, 2) * numel(instances) + codes(:, 3));
    first = twinbench.core.groups.is_first(file_of);
    paths = strcat({[folder, filesep]}, keys.sequence(first), {filesep}, ...
                   keys.frame(first), {'_rt_label.json'});
    for k = twinbench.core.groups.where(~isfile(paths))'
        found = twinbench.formats.files.find_file(folder, paths{k}(numel(folder) + 2:end));
        paths{k} = twinbench.core.options.with_defaults({found}, paths{k});
    end
    advance = twinbench.core.progress.start('Reading labels', numel(paths));
    for start = 1:files_at_once:numel(paths)
        batch = paths(start:min(end, start + files_at_once - 1));
        [tree, labels] = parsed_together(batch, run);
        chosen = twinbench.core.groups.where(file_of >= start & file_of < start + files_at_once);
        file = file_of(chosen) - start + 1;
        [pose(chosen, :), instances(chosen), sound] = labelled_poses(tree, labels(file, 1), ...
                                                                     keys.class(chosen));
        wrong = find(~sound, 1);
        if ~isempty(wrong)
            error('twinbench:stereobj:label', ...
                  ['%s has no pose of %s. "class" must name it under a key for which "rt" has ', ...
                   '"R" (3x3) and "t" (three numbers).'], ...
                  batch{file(wrong)}, keys.class{chosen(wrong)});
        end
        advance(numel(batch));
    end
end

function [tree, labels] = parsed_together(paths, run)
    % One long list parses far faster than many small files.
    aside = run.aside();
    bytes_of = @(path) twinbench.formats.text.read_bytes(path, aside);
    pieces = [cellfun(bytes_of, paths', 'UniformOutput', false)
              repmat({uint8(',')}, 1, numel(paths))];
    pieces{end} = uint8(']');
    joined = [uint8('['), pieces{:}];
    try
        tree = twinbench.formats.JsonTree(paths{1}, aside, joined);
        labels = tree.children(1);
    catch failure
        read_each(paths, run);
        rethrow(failure);
    end
    if numel(labels) ~= numel(paths) || ~isempty(aside.notes.worded(run.entry, {}))
        read_each(paths, run);
    end
end

function read_each(paths, run)
    % Read one by one, each file gives its errors and notes under its own name.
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
              '%s: ''%s'' must be a plain name, not empty and not a path. Rename it.', ...
              source, names{find(wrong, 1)});
    end
end
