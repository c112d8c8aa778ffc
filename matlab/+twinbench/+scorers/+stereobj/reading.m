classdef reading
    %READING Read a prediction and its ground truth, and line them up frame by frame.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read every class's poses and model. A root is read for the option split, else for val.
            %   TRUTH has poses, objects and root, which is '' unless they come from one.
            %   A check reads no model.
            truth = read_part([], run.options.split, gt, run);
        end

        function data = read(pred, run)
            %READ Read the prediction first, since its form and split say which truth is needed.
            %   DATA has objects, root, and a row for each true frame, in the ground truth's order, in keys,
            %   object (a row of objects), truth, pred (NaN where there is none) and answered. Without
            %   labels it has only answered, with a row for each given frame.
            if ischar(pred) && isfolder(pred)
                error('twinbench:file:missing', ...
                      ['%s is a folder, but a submission is one file. Join single-class files with ', ...
                       'merge_submissions, or the command twinbench pose merge.'], pred);
            end
            poses = twinbench.scorers.stereobj.poses.read_poses(pred, 'The prediction', run, true);
            run.settle('form', twinbench.core.options.with_defaults({run.options.form}, poses.form));
            run.note('no-split', ischar(pred) && is_merged(run) && isempty(poses.split));
            twinbench.scorers.stereobj.mixups.note_poses(poses, run);
            truth = truth_for(poses, run);
            if isempty(truth)
                data = without_labels(poses, run);
                return
            end

            check_split(poses, truth, run);
            data = line_up(poses, truth, run);
            twinbench.scorers.stereobj.mixups.note_mixups(poses, data.pred, truth.poses, data.object, run);
            if ~run.is_check
                twinbench.scorers.stereobj.mixups.note_truth_units(truth.objects, data.truth, ...
                                                                   data.object, run);
                note_own_classes(truth.objects.name, run);
                run.settle('split', truth.poses.split, ...
                           'symmetric', twinbench.scorers.stereobj.objects.cited_symmetric(truth.objects));
            end
        end

        function parts = fingerprint(data)
            %FINGERPRINT The scored frames' names, their true poses and the models, in units of 1e-9.
            [codes, names] = twinbench.scorers.stereobj.poses.coded(data.keys);
            [codes, order] = sortrows(codes);
            scaled = cellfun(@(values) values * 1e9, [{data.truth(order, :)}, data.objects.points'], ...
                             'UniformOutput', false);
            parts = [names, {codes - 1}, scaled];
        end

    end
end

function answer = is_merged(run)
    answer = strcmp(run.options.form, 'merged');
end

function truth = read_part(only, split, gt, run)
    % Read the class ONLY, or every class.
    truth = struct('poses', [], 'objects', [], 'root', '');
    if twinbench.scorers.stereobj.truth.is_root(gt)
        truth.root = twinbench.core.paths.absolute(gt);
    end
    if run.is_check
        truth.poses = twinbench.scorers.stereobj.truth.read_true_poses(gt, only, split, run);
        return
    end
    folder = models_folder(gt, run);
    truth.poses = twinbench.scorers.stereobj.truth.read_true_poses(gt, only, split, run);
    truth.objects = twinbench.scorers.stereobj.objects.read_objects(folder, truth.poses.classes, run);
end

function folder = models_folder(gt, run)
    % The folder of models, or [] if the option models holds them.
    folder = run.options.objects_dir;
    if ~isempty(folder) && ~isempty(run.options.models)
        error('twinbench:stereobj:objects', 'Give the option models or objects_dir, not both.');
    elseif ~isempty(folder) || ~isempty(run.options.models)
        return
    elseif ~ischar(gt) || isfile(gt)
        error('twinbench:stereobj:objects', ...
              ['Give the option objects_dir, the folder of models, with this ground truth. In code, ', ...
               'the option models takes them as arrays.']);
    end
    folder = fullfile(gt, 'objects');
end

function truth = truth_for(poses, run)
    % The part of the truth that this prediction is scored on.
    only = [];
    if ~is_merged(run) && run.has_labels()
        only = twinbench.scorers.stereobj.poses.only_class(poses);
    end
    split = twinbench.core.options.with_defaults({run.options.split}, poses.split);
    truth = run.truth(@(gt, reader) read_part(only, split, gt, reader));
    if ischar(only) && ~isequal(truth.poses.classes, {only})
        % An Evaluator has read every class.
        truth.poses = twinbench.scorers.stereobj.truth.one_class(truth.poses, only);
        truth.objects = twinbench.scorers.stereobj.objects.one_object(truth.objects, only);
    end
end

function note_own_classes(classes, run)
    if isempty(run.options.symmetric)
        own = classes(~ismember(classes, run.entry.data.classes));
        run.note('assumed-asymmetric', numel(own), 'classes', strjoin(own(:)', ', '));
    end
end

function data = without_labels(poses, run)
    if isempty(poses.pose)
        error('twinbench:stereobj:noMatch', '%s has no poses. Add them to it.', poses.source);
    end
    if ~isempty(run.options.split) && is_other_split(poses.split, run.options.split)
        run.note('other-split', 1, 'claimed', poses.split, 'split', run.options.split);
    end
    twinbench.scorers.stereobj.mixups.note_without_truth(poses, run);
    data.answered = ~poses.is_null;
end

function check_split(poses, truth, run)
    [asked, held, source] = deal(run.options.split, truth.poses.split, truth.poses.source);
    if isempty(held)
        return
    end
    if is_other_split(asked, held)
        error('twinbench:stereobj:split', ...
              ['The option split is ''%s'', but %s holds ''%s''. Leave the option out, or give that ', ...
               'split''s ground truth.'], asked, source, held);
    end
    if ~is_other_split(poses.split, held)
        return
    end
    % Of the published scripts, only the overall one, which takes two merged files, compares them.
    if is_merged(run) && isempty(truth.root)
        error('twinbench:stereobj:split', ...
              '%s is for the split ''%s'', but %s holds ''%s''. Check both files, or correct "split".', ...
              poses.source, poses.split, source, held);
    end
    run.note('other-split', 1, 'claimed', poses.split, 'split', held);
end

function answer = is_other_split(named, split)
    answer = ~isempty(named) && ~strcmp(named, split);
end

function data = line_up(poses, truth, run)
    % Give each true frame its predicted pose, and note what is left on either side.
    keys = truth.poses.keys;
    both = twinbench.scorers.stereobj.poses.joined_keys([poses.keys, keys]);
    [codes, ~, identity] = twinbench.scorers.stereobj.poses.coded(both);
    is_true = (1:numel(identity))' > numel(poses.is_null);
    [~, match] = ismember(identity(is_true), identity(~is_true));
    if ~any(match)
        error('twinbench:stereobj:noMatch', '%s', ...
              no_match(poses, keys, codes(is_true, 1:2) == codes(1, 1:2)));
    end
    answered = match > 0 & ~poses.is_null(max(match, 1), 1);
    pred = NaN(size(truth.poses.pose));
    pred(answered, :) = poses.pose(match(answered), :);
    [object_of, classes] = twinbench.scorers.stereobj.poses.column_codes(keys.class);
    data = struct('objects', truth.objects, 'keys', keys, 'object', object_of, ...
                  'truth', truth.poses.pose, 'pred', pred, 'answered', answered, 'root', truth.root);
    note_missing(data, classes, poses, run);

    unknown = true(size(poses.is_null));
    unknown(nonzeros(match)) = false;
    if any(unknown)
        extra = twinbench.core.groups.take(poses.keys, unknown);
        given_codes = codes(~is_true, 1:2);
        note_unknown(extra, given_codes(unknown, :), codes(is_true, 1:2), run);
        missing = twinbench.core.groups.take(keys, match == 0);
        twinbench.scorers.stereobj.mixups.note_padding(extra, missing, run);
    end
end

function message = no_match(poses, keys, is_like_first)
    given_name = twinbench.scorers.stereobj.poses.row_names(poses.keys);
    true_name = twinbench.scorers.stereobj.poses.row_names(keys);
    seen = 'has no poses';
    if ~isempty(poses.pose)
        seen = ['starts with ', given_name(1)];
    end
    % A true frame of the same class and sequence shows the difference best.
    [~, alike] = max(is_like_first * [2; 1]);
    message = sprintf(['%s matches no frame of the ground truth. It %s, and the ground truth has %s ', ...
                       '(class/sequence/frame). Names must be exactly equal, leading zeros included.'], ...
                      poses.source, seen, true_name(alike));
end

function note_missing(data, classes, poses, run)
    missing = ~data.answered;
    run.note('missing-frames', missing, twinbench.scorers.stereobj.poses.row_names(data.keys), ...
             'total', numel(missing));
    run.note('missing-frame-nan', missing & ~is_merged(run));
    absent = classes(twinbench.core.groups.sum_by(data.object, data.answered, numel(classes)) == 0);
    run.note('missing-classes', numel(absent), 'classes', strjoin(absent(:)', ', '));
    run.note('merge-drops-tube', any(strcmp('centrifuge_tube', absent)) && ...
             ~any(strcmp('centrifuge_tube', poses.classes)));
end

function note_unknown(extra, extra_codes, true_codes, run)
    % Count the EXTRA poses by the first of their three names that the truth lacks. The codes are
    % those of the class and the sequence.
    count = size(extra_codes, 1);
    classes = nnz(~ismember(extra_codes(:, 1), true_codes(:, 1)));
    frames = nnz(ismember(extra_codes, true_codes, 'rows'));
    run.note('silent-extras', count, twinbench.scorers.stereobj.poses.row_names(extra), ...
             'classes', classes, 'sequences', count - classes - frames, 'frames', frames);
end
