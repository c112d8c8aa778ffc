function truth = read_true_poses(gt, only, split, labels_dir, run)
    %READ_TRUE_POSES The poses of the class ONLY, or of all if that is [], as READ_POSES gives them.
    %   GT is a merged file, a struct array, or the data set's root, which is read for SPLIT.

    if ischar(gt) && isfolder(gt)
        labels_dir = twinbench.core.options.with_defaults({labels_dir}, gt);
        truth = twinbench.pose.stereobj.read_root(gt, only, split, labels_dir, run);
    else
        truth = twinbench.pose.stereobj.read_poses(gt, 'The ground truth', run);
        if ischar(only)
            truth = twinbench.pose.stereobj.one_class(truth, only);
        end
    end
    twinbench.pose.stereobj.check_names(truth.classes, truth.source);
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
              truth.source, twinbench.pose.stereobj.place(truth.rows, wrong));
    end
end
