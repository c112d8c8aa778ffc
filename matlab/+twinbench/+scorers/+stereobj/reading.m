classdef reading
    %READING Read a prediction and its ground truth, and line them up frame by frame.

    methods (Static)

        function truth = read_truth(gt, options, run)
            %READ_TRUTH Every class's poses and model, which READ takes in place of their files.
            %   A root is read for the option split, else for val.

            folder = models_folder(gt, options);
            split = twinbench.core.options.with_defaults({options.split}, 'val');
            truth.poses = twinbench.scorers.stereobj.truth.read_true_poses(gt, [], split, options.labels_dir, run);
            truth.objects = twinbench.scorers.stereobj.objects.read_objects(folder, truth.poses.classes, ...
                                                                 options.symmetric, run);
            truth.is_root = ischar(gt) && isfolder(gt);
        end

        function [data, options] = read(pred, gt, options, run)
            %READ Read a prediction and its ground truth. DATA has objects, and frames as LINE_UP has them.

            is_read = is_truth(gt);
            if ~is_read
                folder = models_folder(gt, options);
            end
            % The prediction comes first, since its form and split say which truth is needed.
            [poses, options] = read_prediction(pred, options, run);
            [data.frames, truth] = line_up(poses, gt, options, run);
            if is_read
                data.objects = twinbench.core.groups.take(gt.objects, ...
                                                          ismember(gt.objects.name, truth.classes));
            else
                data.objects = twinbench.scorers.stereobj.objects.read_objects(folder, truth.classes, ...
                                                                    options.symmetric, run);
            end
            note_truth_units(data, run);
            options.split = truth.split;
            options.symmetric = cited_symmetric(data.objects);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The scored frames' names, their true poses and the models, in units of 1e-9.

            [codes, identity, names] = twinbench.scorers.stereobj.poses.coded(data.frames);
            [~, order] = sort(identity);
            scaled = cellfun(@(values) values * 1e9, [{data.frames.gt(order, :)}, data.objects.points'], ...
                             'UniformOutput', false);
            parts = [names, {codes(order, :) - 1}, scaled];
        end

        function [answered, total] = check(pred, gt, options, run)
            %CHECK How many frames have a pose, and how many need one. No model is read.

            [poses, options] = read_prediction(pred, options, run);
            if ~isempty(gt)
                frames = line_up(poses, gt, options, run);
                answered = nnz(frames.answered);
                total = numel(frames.answered);
                return
            end
            records = poses.rows;
            if isempty(records.class)
                error('twinbench:stereobj:noMatch', '%s has no poses.', poses.source);
            end
            if ~isempty(options.split) && ~isempty(poses.split) && ~strcmp(options.split, poses.split)
                run.note('other-split', 1, 'claimed', poses.split, 'split', options.split);
            end
            [codes, ~, names] = twinbench.scorers.stereobj.poses.coded(records);
            note_names(poses, codes, names, strcmp(options.form, 'merged'), run);
            far = twinbench.scorers.stereobj.mixups.is_too_far(records.pose, codes(:, 1));
            twinbench.scorers.stereobj.poses.note_rows(run, 'millimetres', records, far);
            answered = nnz(~records.is_null);
            total = [];
        end

        function [answered, total] = coverage(data)
            %COVERAGE How many of the true frames have a pose, and their total.

            answered = nnz(data.frames.answered);
            total = numel(data.frames.answered);
        end

    end
end

function note_truth_units(data, run)
    widest_metres = 5;
    large = data.objects.diameter > widest_metres;
    far = twinbench.scorers.stereobj.mixups.is_too_far(data.frames.gt, data.frames.object);
    large(data.frames.object(far)) = true;
    twinbench.scorers.stereobj.mixups.note_classes(run, 'truth-millimetres', data.objects.name(large));
end

function symmetric = cited_symmetric(objects)
    % [] if the option changes nothing.
    entry = twinbench.core.catalog.entry('stereobj');
    symmetric = objects.name(objects.symmetric)';
    if isequal(objects.symmetric, ismember(objects.name, entry.data.symmetric))
        symmetric = [];
    elseif isempty(symmetric)
        symmetric = {'none'};
    end
end

function note_names(poses, codes, names, is_merged, run)
    % Without ground truth, compare the names with those that StereOBJ-1M uses.
    entry = twinbench.core.catalog.entry('stereobj');
    known = entry.data.classes;
    twinbench.scorers.stereobj.mixups.note_classes(run, 'unknown-classes', setdiff(poses.classes, known));
    filled = ismember(known, names{1}(unique(codes(~poses.rows.is_null, 1))));
    if is_merged && any(filled)
        twinbench.scorers.stereobj.mixups.note_classes(run, 'absent-classes', sort(known(~filled)));
    end
    is_known = ismember(names{1}(:), known);
    is_short = ~cellfun('isempty', regexp(names{3}(:), '^[0-9]{1,5}$', 'once'));
    twinbench.scorers.stereobj.poses.note_rows(run, 'short-frames', poses.rows, ...
                                      is_known(codes(:, 1), 1) & is_short(codes(:, 3), 1));
end

function answer = is_truth(gt)
    % True for what READ_TRUTH returns.

    answer = isstruct(gt) && isscalar(gt) && all(isfield(gt, {'poses', 'objects', 'is_root'}));
end

function [frames, truth] = line_up(poses, gt, options, run)
    % Pair a prediction with the true poses that its form and split call for.
    %   FRAMES has a row for each true frame, in the ground truth's order: class, sequence, frame,
    %   object (the place among the sorted classes), gt, pred (NaN where there is none), answered.

    is_merged = strcmp(options.form, 'merged');
    only = [];
    if ~is_merged
        only = twinbench.scorers.stereobj.poses.only_class(poses);
    end
    if is_truth(gt)
        is_root = gt.is_root;
        truth = gt.poses;
        if ~is_merged
            truth = twinbench.scorers.stereobj.poses.one_class(truth, only);
        end
    else
        is_root = ischar(gt) && isfolder(gt);
        split = twinbench.core.options.with_defaults({poses.split}, 'val');
        split = twinbench.core.options.with_defaults({options.split}, split);
        truth = twinbench.scorers.stereobj.truth.read_true_poses(gt, only, split, options.labels_dir, ...
                                                        run.for_truth());
    end
    check_split(poses, truth, options.split, is_merged && ~is_root, run);

    [match, extra, object] = matched(poses, truth);
    frames = struct('class', {truth.rows.class}, 'sequence', {truth.rows.sequence}, ...
                    'frame', {truth.rows.frame}, 'gt', truth.rows.pose, 'object', object);
    frames.answered = match > 0 & ~poses.rows.is_null(max(match, 1), 1);
    frames.pred = NaN(size(frames.gt));
    frames.pred(frames.answered, :) = poses.rows.pose(match(frames.answered), :);

    note_coverage(frames, sort(truth.classes), poses, extra, ...
                                          is_merged, run);
    note_padding(twinbench.core.groups.take(poses.rows, extra > 0), ...
                 twinbench.core.groups.take(truth.rows, match == 0), run);
    twinbench.scorers.stereobj.mixups.note_mixups(frames, run);
end

function note_padding(extra, unmatched, run)
    % Note the true frames that an extra pose names in another way: 7 or 7.0 for 000007.
    count = numel(extra.frame);
    if count == 0 || isempty(unmatched.frame)
        return
    end
    both = joined(extra, unmatched);
    [distinct, ~, place] = unique(both.frame);
    bare = regexprep(distinct(:), '^0+(?=[0-9])|\.0+$', '');
    both.frame = bare(place, 1);
    [~, identity] = twinbench.scorers.stereobj.poses.coded(both);
    missed = ismember(identity(count + 1:end), identity(1:count));
    if any(missed)
        written = extra.frame{find(identity == identity(count + find(missed, 1)), 1)};
        twinbench.scorers.stereobj.poses.note_rows(run, 'frame-padding', unmatched, missed, ...
                                          'written', written);
    end
end

function both = joined(first, second)
    for name = {'class', 'sequence', 'frame'}
        both.(name{1}) = [first.(name{1}); second.(name{1})];
    end
end

function check_split(poses, truth, asked, must_agree, run)
    if isempty(truth.split)
        return
    end
    if ~isempty(asked) && ~strcmp(asked, truth.split)
        error('twinbench:stereobj:split', 'The option split is ''%s'', but %s holds ''%s''.', ...
              asked, truth.source, truth.split);
    end
    if ~isempty(poses.split) && ~strcmp(poses.split, truth.split)
        if must_agree
            error('twinbench:stereobj:split', ...
                  ['%s is for the split ''%s'', but %s holds ''%s''. Check both files, or ', ...
                   'correct "split".'], poses.source, poses.split, truth.source, truth.split);
        end
        run.note('other-split', 1, 'claimed', poses.split, 'split', truth.split);
    end
end

function [match, extra, object] = matched(poses, truth)
    % The prediction's row for each true frame, or 0. EXTRA says which name of each predicted row
    % is the first unknown one: 1 the class, 2 the sequence, 3 the frame, or 0.
    [codes, identity] = twinbench.scorers.stereobj.poses.coded(joined(poses.rows, truth.rows));
    is_true = (1:numel(identity))' > numel(poses.rows.class);
    [~, match] = ismember(identity(is_true), identity(~is_true));
    if ~any(match)
        refuse_unmatched(poses, truth, codes(is_true, 1:2) == codes(1, 1:2));
    end
    [~, ~, object] = unique(codes(is_true, 1));
    object = object(:);
    levels = [codes(:, 1), codes(:, 1) * numel(identity) + codes(:, 2), identity];
    extra = zeros(numel(poses.rows.class), 1);
    for level = 3:-1:1
        extra(~ismember(levels(~is_true, level), levels(is_true, level))) = level;
    end
end

function refuse_unmatched(poses, truth, is_like_first)
    seen = 'has no poses';
    if ~isempty(poses.rows.class)
        seen = ['starts with ', twinbench.scorers.stereobj.poses.place(poses.rows, 1)];
    end
    % A true frame of the same class and sequence shows the difference best.
    [~, alike] = max(is_like_first * [2; 1]);
    error('twinbench:stereobj:noMatch', ...
          ['%s matches no frame of the ground truth. It %s, and the ground truth has %s ', ...
           '(class/sequence/frame). Names must be exactly equal, leading zeros included.'], ...
          poses.source, seen, twinbench.scorers.stereobj.poses.place(truth.rows, alike));
end

function folder = models_folder(gt, options)
    % The option objects_dir, or else the root's own folder of models.

    folder = options.objects_dir;
    if ~isempty(folder)
        return
    elseif ~ischar(gt) || isfile(gt)
        error('twinbench:stereobj:objects', ...
              'Give the option objects_dir, the folder of models, with this ground truth.');
    end
    folder = fullfile(gt, 'objects');
end

function [poses, options] = read_prediction(pred, options, run)
    % The predicted poses, and the options with the form settled.

    poses = twinbench.scorers.stereobj.poses.read_poses(pred, 'The prediction', run);
    options.form = twinbench.core.options.with_defaults({options.form}, poses.form);
    run.note('no-split', ischar(pred) && strcmp(options.form, 'merged') && isempty(poses.split));
    twinbench.scorers.stereobj.mixups.note_submission(poses, run);
end

function note_coverage(frames, names, poses, extra, is_merged, run)
    % Note the true frames that have no pose, and the poses that have no true frame.
    %   EXTRA is 1, 2 or 3 for a predicted row with an unknown class, sequence or frame.

    twinbench.scorers.stereobj.poses.note_rows(run, 'missing-frames', frames, ~frames.answered, ...
                                      'total', numel(frames.answered));
    run.note('missing-frame-nan', ~is_merged * nnz(~frames.answered));
    absent = names(twinbench.core.groups.sum_by(frames.object, frames.answered, numel(names)) == 0);
    twinbench.scorers.stereobj.mixups.note_classes(run, 'missing-classes', absent);
    run.note('merge-drops-tube', any(strcmp('centrifuge_tube', absent)) && ...
             ~any(strcmp('centrifuge_tube', poses.classes)));
    twinbench.scorers.stereobj.poses.note_rows(run, 'silent-extras', poses.rows, extra > 0, ...
                                      'classes', nnz(extra == 1), 'sequences', nnz(extra == 2), ...
                                      'frames', nnz(extra == 3));
end
