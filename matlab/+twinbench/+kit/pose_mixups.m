classdef pose_mixups
    %POSE_MIXUPS Evidence that poses were written in another convention or unit.

    methods (Static)

        function note_other_readings(pred, truth, object_of, run)
            %NOTE_OTHER_READINGS Note poses that fit the truth transposed or inverted.
            %   Poses are rows of 12 numbers. They are tried class by class, and as a whole.

            most_tried = 1000; % Of one class's frames, evenly spread.
            finite = all(isfinite(pred), 2);
            counts = zeros(max([object_of; 1]), 4, 2);
            for k = 1:size(counts, 1)
                tried = twinbench.core.groups.where(finite & object_of == k);
                tried = tried(1:1 + floor(numel(tried) / most_tried):end, 1);
                given = pred(tried, :);
                true_poses = truth(tried, :);
                unrelated = circshift(true_poses, floor(numel(tried) / 2), 1);
                transposed = given(:, [1 5 9 4 2 6 10 8 3 7 11 12]);
                inverted = transposed;
                inverted(:, 4:4:12) = -(given(:, 1:3) .* given(:, 4) + given(:, 5:7) .* given(:, 8) + ...
                                        given(:, 9:11) .* given(:, 12));
                tally = @(other) [hits(other, true_poses), hits(given, true_poses), ...
                                  hits(other, unrelated), numel(tried)];
                counts(k, :, 1) = tally(transposed);
                counts(k, :, 2) = tally(inverted);
            end
            note_if_better(run, 'transposed-rotation', counts(:, :, 1));
            note_if_better(run, 'inverted-pose', counts(:, :, 2));
        end

        function lengths = distances(poses)
            %DISTANCES The length of each translation, for poses as rows of 12 numbers.

            lengths = sqrt(sum(poses(:, 4:4:12).^2, 2));
        end

        function suspect = mostly(suspect, measured, object_of)
            %MOSTLY Keep the suspects that are most of their class's finite measures, not a few wild poses.

            finite = isfinite(measured);
            count = @(mask) twinbench.core.groups.sum_by(object_of, mask, max(object_of));
            most = 2 * count(suspect & finite) > count(finite);
            suspect = suspect & finite & most(object_of, 1);
        end

    end
end

function note_if_better(run, code, by_class)
    better = arrayfun(@(k) is_better(by_class(k, :)), 1:size(by_class, 1));
    total = sum(by_class(better | ~any(better), :), 1);
    if is_better(total)
        run.note(code, total(1), 'given', total(2), 'total', total(4));
    end
end

function answer = is_better(counts)
    % One still scene can fit another reading by luck, so a good part of a class must.
    least_share = 0.2;
    answer = twinbench.kit.mixups.reads_better(counts(1), counts(2), counts(3)) && ...
        counts(1) >= least_share * counts(4);
end

function count = hits(pred, truth)
    % A hit is within 15 degrees and a fifth of the distance. That needs no model.
    least_trace = 1 + 2 * cosd(15);
    share_of_distance = 0.2;
    rotation = [1:3, 5:7, 9:11];
    distances = @twinbench.kit.pose_mixups.distances;
    count = nnz(sum(pred(:, rotation) .* truth(:, rotation), 2) > least_trace & ...
                distances(pred - truth) < share_of_distance * distances(truth));
end
