function note_mixups(frames, run)
    %NOTE_MIXUPS Notes on poses that were probably written in another convention or unit.

    millimetre_ratios = [300 3000];
    distances = @twinbench.kit.pose_mixups.distances;
    ratio = distances(frames.pred) ./ distances(frames.gt);
    suspect = ratio > millimetre_ratios(1) & ratio < millimetre_ratios(2);
    suspect = twinbench.kit.pose_mixups.mostly(suspect, ratio, frames.object);
    twinbench.pose.stereobj.note_rows(run, 'millimetres', frames, suspect);
    twinbench.kit.pose_mixups.note_other_readings(frames.pred, frames.gt, frames.object, run);
end
