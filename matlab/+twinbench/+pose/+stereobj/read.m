function [data, options] = read(pred, gt, options, notes)
    %READ Read a prediction and its ground truth, and line them up frame by frame.
    %   DATA has objects and, for each true frame in the ground truth's order, a row of the columns
    %   in frames: class, sequence, frame, object, gt, pred (NaN where there is none) and answered.

    is_root = ischar(gt) && isfolder(gt);
    if isempty(options.objects_dir) && ~is_root && (~ischar(gt) || isfile(gt))
        error('twinbench:stereobj:objects', ...
              'Give the option objects_dir, the folder of models, with this ground truth.');
    end
    % The prediction comes first, since its form and split say which truth is needed.
    poses = twinbench.pose.stereobj.read_poses(pred, 'The prediction', notes);
    options.form = twinbench.internal.with_defaults({options.form}, poses.form);
    is_merged = strcmp(options.form, 'merged');
    only = [];
    if ~is_merged
        only = twinbench.pose.stereobj.only_class(poses);
    end
    split = twinbench.internal.with_defaults({poses.split}, 'val');
    split = twinbench.internal.with_defaults({options.split}, split);
    truth = twinbench.pose.stereobj.read_truth(gt, only, split, options.labels_dir, notes);
    check_split(poses, truth, options.split, is_merged && ~is_root, notes);
    notes.add('no-split', ischar(pred) && is_merged && isempty(poses.split));
    options.split = truth.split;

    [match, extra] = matched(poses, truth);
    folder = options.objects_dir;
    if isempty(folder)
        folder = fullfile(gt, 'objects');
    end
    [data.objects, options.symmetric] = twinbench.pose.stereobj.read_objects(folder, ...
                                                                             truth.classes, ...
                                                                             options.symmetric, ...
                                                                             notes);
    frames = struct('class', {truth.rows.class}, 'sequence', {truth.rows.sequence}, ...
                    'frame', {truth.rows.frame}, 'gt', truth.rows.pose);
    [~, frames.object] = ismember(frames.class, data.objects.name);
    frames.answered = match > 0 & ~poses.rows.is_null(max(match, 1), 1);
    frames.pred = NaN(size(frames.gt));
    frames.pred(frames.answered, :) = poses.rows.pose(match(frames.answered), :);
    data.frames = frames;

    twinbench.pose.stereobj.note_submission(poses, notes);
    twinbench.pose.stereobj.note_findings(data, poses, extra, is_merged, notes);
end

function check_split(poses, truth, asked, must_agree, notes)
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
        notes.add('other-split', 1, 'claimed', poses.split, 'split', truth.split);
    end
end

function [match, extra] = matched(poses, truth)
    % The prediction's row for each true frame, or 0. EXTRA says which name of each predicted row
    % is the first unknown one: 1 the class, 2 the sequence, 3 the frame, or 0.
    for name = {'class', 'sequence', 'frame'}
        both.(name{1}) = [poses.rows.(name{1}); truth.rows.(name{1})];
    end
    [codes, identity] = twinbench.pose.stereobj.coded(both);
    is_true = (1:numel(identity))' > numel(poses.rows.class);
    [~, match] = ismember(identity(is_true), identity(~is_true));
    if ~any(match)
        refuse_unmatched(poses, truth, codes(is_true, 1:2) == codes(1, 1:2));
    end
    levels = [codes(:, 1), codes(:, 1) * numel(identity) + codes(:, 2), identity];
    extra = zeros(numel(poses.rows.class), 1);
    for level = 3:-1:1
        extra(~ismember(levels(~is_true, level), levels(is_true, level))) = level;
    end
end

function refuse_unmatched(poses, truth, is_like_first)
    seen = 'has no poses';
    if ~isempty(poses.rows.class)
        seen = ['starts with ', twinbench.pose.stereobj.place(poses.rows, 1)];
    end
    % A true frame of the same class and sequence shows the difference best.
    [~, alike] = max(is_like_first * [2; 1]);
    error('twinbench:stereobj:noMatch', ...
          ['%s matches no frame of the ground truth. It %s, and the ground truth has %s ', ...
           '(class/sequence/frame). Names must be exactly equal, leading zeros included.'], ...
          poses.source, seen, twinbench.pose.stereobj.place(truth.rows, alike));
end
