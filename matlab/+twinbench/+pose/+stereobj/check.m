function [answered, total] = check(pred, gt, options, run)
    %CHECK How many frames have a pose, and how many need one. No model is read.

    [poses, options] = twinbench.pose.stereobj.read_prediction(pred, options, run);
    if ~isempty(gt)
        frames = twinbench.pose.stereobj.line_up(poses, gt, options, run);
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
    [codes, ~, names] = twinbench.pose.stereobj.coded(records);
    note_names(poses, codes, names, strcmp(options.form, 'merged'), run);
    far = twinbench.pose.stereobj.is_too_far(records.pose, codes(:, 1));
    twinbench.pose.stereobj.note_rows(run, 'millimetres', records, far);
    answered = nnz(~records.is_null);
    total = [];
end

function note_names(poses, codes, names, is_merged, run)
    % Without ground truth, compare the names with those that StereOBJ-1M uses.
    entry = twinbench.core.catalog.entry('stereobj');
    known = entry.data.classes;
    twinbench.pose.stereobj.note_classes(run, 'unknown-classes', setdiff(poses.classes, known));
    filled = ismember(known, names{1}(unique(codes(~poses.rows.is_null, 1))));
    if is_merged && any(filled)
        twinbench.pose.stereobj.note_classes(run, 'absent-classes', sort(known(~filled)));
    end
    is_known = ismember(names{1}(:), known);
    is_short = ~cellfun('isempty', regexp(names{3}(:), '^[0-9]{1,5}$', 'once'));
    twinbench.pose.stereobj.note_rows(run, 'short-frames', poses.rows, ...
                                      is_known(codes(:, 1), 1) & is_short(codes(:, 3), 1));
end
