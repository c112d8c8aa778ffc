function [frames, truth] = line_up(poses, gt, options, run)
    %LINE_UP Pair a prediction with the true poses that its form and split call for.
    %   FRAMES has a row for each true frame, in the ground truth's order: class, sequence, frame,
    %   object (the place among the sorted classes), gt, pred (NaN where there is none), answered.

    is_merged = strcmp(options.form, 'merged');
    only = [];
    if ~is_merged
        only = twinbench.pose.stereobj.only_class(poses);
    end
    if twinbench.pose.stereobj.is_truth(gt)
        is_root = gt.is_root;
        truth = gt.poses;
        if ~is_merged
            truth = twinbench.pose.stereobj.one_class(truth, only);
        end
    else
        is_root = ischar(gt) && isfolder(gt);
        split = twinbench.core.options.with_defaults({poses.split}, 'val');
        split = twinbench.core.options.with_defaults({options.split}, split);
        truth = twinbench.pose.stereobj.read_true_poses(gt, only, split, options.labels_dir, ...
                                                        run.for_truth());
    end
    check_split(poses, truth, options.split, is_merged && ~is_root, run);

    [match, extra, object] = matched(poses, truth);
    frames = struct('class', {truth.rows.class}, 'sequence', {truth.rows.sequence}, ...
                    'frame', {truth.rows.frame}, 'gt', truth.rows.pose, 'object', object);
    frames.answered = match > 0 & ~poses.rows.is_null(max(match, 1), 1);
    frames.pred = NaN(size(frames.gt));
    frames.pred(frames.answered, :) = poses.rows.pose(match(frames.answered), :);

    twinbench.pose.stereobj.note_coverage(frames, sort(truth.classes), poses, extra, ...
                                          is_merged, run);
    note_padding(twinbench.core.groups.take(poses.rows, extra > 0), ...
                 twinbench.core.groups.take(truth.rows, match == 0), run);
    twinbench.pose.stereobj.note_mixups(frames, run);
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
    [~, identity] = twinbench.pose.stereobj.coded(both);
    missed = ismember(identity(count + 1:end), identity(1:count));
    if any(missed)
        written = extra.frame{find(identity == identity(count + find(missed, 1)), 1)};
        twinbench.pose.stereobj.note_rows(run, 'frame-padding', unmatched, missed, ...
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
    [codes, identity] = twinbench.pose.stereobj.coded(joined(poses.rows, truth.rows));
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
        seen = ['starts with ', twinbench.pose.stereobj.place(poses.rows, 1)];
    end
    % A true frame of the same class and sequence shows the difference best.
    [~, alike] = max(is_like_first * [2; 1]);
    error('twinbench:stereobj:noMatch', ...
          ['%s matches no frame of the ground truth. It %s, and the ground truth has %s ', ...
           '(class/sequence/frame). Names must be exactly equal, leading zeros included.'], ...
          poses.source, seen, twinbench.pose.stereobj.place(truth.rows, alike));
end
