function note_coverage(frames, names, poses, extra, is_merged, run)
    %NOTE_COVERAGE Note the true frames that have no pose, and the poses that have no true frame.
    %   EXTRA is 1, 2 or 3 for a predicted row with an unknown class, sequence or frame.

    twinbench.pose.stereobj.note_rows(run, 'missing-frames', frames, ~frames.answered, ...
                                      'total', numel(frames.answered));
    run.note('missing-frame-nan', ~is_merged * nnz(~frames.answered));
    absent = names(twinbench.core.groups.sum_by(frames.object, frames.answered, numel(names)) == 0);
    twinbench.pose.stereobj.note_classes(run, 'missing-classes', absent);
    run.note('merge-drops-tube', any(strcmp('centrifuge_tube', absent)) && ...
             ~any(strcmp('centrifuge_tube', poses.classes)));
    twinbench.pose.stereobj.note_rows(run, 'silent-extras', poses.rows, extra > 0, ...
                                      'classes', nnz(extra == 1), 'sequences', nnz(extra == 2), ...
                                      'frames', nnz(extra == 3));
end
