classdef mixups
    %MIXUPS Notes on poses, names and units that were probably meant otherwise. None changes a score.

    methods (Static)

        function note_submission(poses, run)
            %NOTE_SUBMISSION Note what shows in a prediction without any ground truth.

            rigid_tolerance = 1e-3;
            records = poses.rows;
            finite = all(isfinite(records.pose), 2);
            twinbench.scorers.stereobj.poses.note_rows(run, 'nan-pose', records, ~finite & ~records.is_null);
            twinbench.scorers.stereobj.poses.note_rows(run, 'pose-shape', records, ...
                                              records.is_null | records.is_square);
            x = records.pose(:, 1:3);
            y = records.pose(:, 5:7);
            z = records.pose(:, 9:11);
            deviation = [dot(x, x, 2) - 1, dot(y, y, 2) - 1, dot(z, z, 2) - 1, ...
                         dot(x, y, 2), dot(x, z, 2), dot(y, z, 2)];
            rigid = all(abs(deviation) <= rigid_tolerance, 2) & dot(cross(x, y, 2), z, 2) >= 0;
            twinbench.scorers.stereobj.poses.note_rows(run, 'non-rigid', records, finite & ~rigid);
        end

        function note_mixups(frames, run)
            %NOTE_MIXUPS Notes on poses that were probably written in another convention or unit.

            millimetre_ratios = [300 3000];
            distances = @twinbench.kit.pose_mixups.distances;
            ratio = distances(frames.pred) ./ distances(frames.gt);
            suspect = ratio > millimetre_ratios(1) & ratio < millimetre_ratios(2);
            suspect = twinbench.kit.pose_mixups.mostly(suspect, ratio, frames.object);
            twinbench.scorers.stereobj.poses.note_rows(run, 'millimetres', frames, suspect);
            twinbench.kit.pose_mixups.note_other_readings(frames.pred, frames.gt, frames.object, run);
        end

        function far = is_too_far(poses, object)
            %IS_TOO_FAR Mark the poses of classes that lie too far from the camera to be in metres.

            farthest_metres = 50;
            distance = sqrt(sum(poses(:, 4:4:12).^2, 2));
            far = twinbench.kit.pose_mixups.mostly(distance > farthest_metres, distance, object);
        end

        function note_classes(run, code, names)
            %NOTE_CLASSES Add a note that counts and lists these classes.

            run.note(code, numel(names), 'classes', strjoin(reshape(names, 1, []), ', '));
        end

    end
end
