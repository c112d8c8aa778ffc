function note_findings(data, poses, extra, is_merged, notes)
    %NOTE_FINDINGS Note what is missing, extra or in the wrong unit. None of it changes a score.
    %   EXTRA is 1, 2 or 3 for a predicted row with an unknown class, sequence or frame.

    frames = data.frames;
    names = data.objects.name;
    count = @(mask) twinbench.internal.sum_by(frames.object, mask, numel(names));

    twinbench.pose.stereobj.note_rows(notes, 'missing-frames', frames, ~frames.answered, ...
                                      'total', numel(frames.answered));
    notes.add('missing-frame-nan', ~is_merged * nnz(~frames.answered));
    absent = names(count(frames.answered) == 0);
    notes.add('missing-classes', numel(absent), 'classes', listed(absent));
    notes.add('merge-drops-tube', any(strcmp('centrifuge_tube', absent)) && ...
              ~any(strcmp('centrifuge_tube', poses.classes)));
    twinbench.pose.stereobj.note_rows(notes, 'silent-extras', poses.rows, extra > 0, ...
                                      'classes', nnz(extra == 1), 'sequences', nnz(extra == 2), ...
                                      'frames', nnz(extra == 3));
    note_units(data, count, notes);
end

function note_units(data, count, notes)
    % It takes most of a class to look like millimetres, not a few wild poses.
    millimetre_ratios = [300 3000];
    widest_metres = 5;
    farthest_metres = 50;

    frames = data.frames;
    distance = sqrt(sum(frames.gt(:, 4:4:12).^2, 2));
    ratio = sqrt(sum(frames.pred(:, 4:4:12).^2, 2)) ./ distance;
    suspect = ratio > millimetre_ratios(1) & ratio < millimetre_ratios(2);
    mostly = 2 * count(suspect) > count(isfinite(ratio));
    twinbench.pose.stereobj.note_rows(notes, 'millimetres', frames, ...
                                      suspect & mostly(frames.object, 1));

    far = distance > farthest_metres;
    large = count(far) > count(~far) | data.objects.diameter > widest_metres;
    notes.add('truth-millimetres', nnz(large), 'classes', listed(data.objects.name(large)));
end

function text = listed(names)
    text = strjoin(reshape(names, 1, []), ', ');
end
