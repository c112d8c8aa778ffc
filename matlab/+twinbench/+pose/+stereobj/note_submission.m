function note_submission(poses, run)
    %NOTE_SUBMISSION Note what shows in a prediction without any ground truth.

    rigid_tolerance = 1e-3;
    records = poses.rows;
    finite = all(isfinite(records.pose), 2);
    twinbench.pose.stereobj.note_rows(run, 'nan-pose', records, ~finite & ~records.is_null);
    twinbench.pose.stereobj.note_rows(run, 'pose-shape', records, ...
                                      records.is_null | records.is_square);
    x = records.pose(:, 1:3);
    y = records.pose(:, 5:7);
    z = records.pose(:, 9:11);
    deviation = [dot(x, x, 2) - 1, dot(y, y, 2) - 1, dot(z, z, 2) - 1, ...
                 dot(x, y, 2), dot(x, z, 2), dot(y, z, 2)];
    rigid = all(abs(deviation) <= rigid_tolerance, 2) & dot(cross(x, y, 2), z, 2) >= 0;
    twinbench.pose.stereobj.note_rows(run, 'non-rigid', records, finite & ~rigid);
end
