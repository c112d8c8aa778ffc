function answered = note_coverage(found, target, targets, run)
    %NOTE_COVERAGE Note what has no estimate and what has no target; mark the answered targets.

    answered = twinbench.core.groups.sum_by(target(target > 0), 1, numel(targets.image)) > 0;
    twinbench.pose.bop.note_rows(run, 'missing-targets', targets.ids, ~answered);
    scenes = unique(targets.ids(:, 1));
    twinbench.pose.bop.note_rows(run, 'missing-scenes', scenes, ...
                                 ~ismember(scenes, targets.ids(answered, 1)));
    twinbench.pose.bop.note_rows(run, 'ignored-rows', found.ids, target == 0);
end
