function [poses, options] = read_prediction(pred, options, run)
    %READ_PREDICTION The predicted poses, and the options with the form settled.

    poses = twinbench.pose.stereobj.read_poses(pred, 'The prediction', run);
    options.form = twinbench.core.options.with_defaults({options.form}, poses.form);
    run.note('no-split', ischar(pred) && strcmp(options.form, 'merged') && isempty(poses.split));
    twinbench.pose.stereobj.note_submission(poses, run);
end
