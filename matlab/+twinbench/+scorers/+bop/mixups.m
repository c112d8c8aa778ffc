classdef mixups
    %MIXUPS Notes on poses that are unsound, or in another convention or unit.

    methods (Static)

        function note_poses(estimates, object_ids, run)
            %NOTE_POSES Note what needs no ground truth. OBJECT_IDS are the data set's, if they are known.
            rigid_tolerance = 0.05;
            names = twinbench.scorers.bop.estimates.row_names(estimates.ids);
            run.note('no-estimates', isempty(estimates.score));
            run.note('nan-pose', ~estimates.is_finite, names);
            % The rows of R must have length 1 and be at right angles.
            [a, b, c] = deal(estimates.pose(:, 1:3), estimates.pose(:, 5:7), estimates.pose(:, 9:11));
            products = sum(cat(3, a, b, c, a, a, b) .* cat(3, a, b, c, b, c, c), 2);
            skewed = any(abs(reshape(products, [], 6) - [1, 1, 1, 0, 0, 0]) > rigid_tolerance, 2);
            mirrors = sum((a(:, [2 3 1]) .* b(:, [3 1 2]) - a(:, [3 1 2]) .* b(:, [2 3 1])) .* c, 2) < 0;
            run.note('non-rigid', estimates.is_finite & (skewed | mirrors), names);
            if ~isempty(object_ids)
                run.note('unknown-objects', ~ismember(estimates.ids(:, 3), object_ids), names);
            end
        end

        function note_near_poses(estimates, run)
            %NOTE_NEAR_POSES Without true poses, note the objects that lie too near to be in millimetres.
            nearest_millimetres = 10;
            if isempty(estimates.score)
                return
            end
            distance = twinbench.kit.pose_mixups.distances(estimates.pose);
            is_near = distance > 0 & distance < nearest_millimetres;
            [~, ~, objects] = unique(estimates.ids(:, 3));
            run.note('metres', twinbench.kit.pose_mixups.mostly(is_near, distance, objects(:)), ...
                     twinbench.scorers.bop.estimates.row_names(estimates.ids));
        end

        function note_mixups(pairs, targets, run)
            %NOTE_MIXUPS Compare each target's best estimate with the instance nearest to it in rotation.
            metre_ratios = [1 / 3000, 1 / 300];
            pairs = twinbench.core.groups.take(pairs, pairs.file_rank == 1);
            if isempty(pairs.target)
                return
            end
            [~, order] = sort(pairs.target);
            pairs = twinbench.core.groups.take(pairs, order);
            % The trace of R' R_true is largest for the nearest rotation. R may be written transposed.
            [rotation, transposed] = deal([1:3, 5:7, 9:11], [1:4:9, 2:4:10, 3:4:11]);
            fit_of = @(entries) sum(pairs.pred(:, entries) .* pairs.truth(:, rotation), 2);
            fit = max(max(fit_of(rotation), fit_of(transposed)), -Inf);
            nearest = twinbench.core.groups.first_largest(pairs.target, floor(fit * 1e6 + 0.5));
            pairs = twinbench.core.groups.take(pairs, nearest);

            ids = targets.ids(pairs.target, :);
            [~, ~, objects] = unique(ids(:, 3));
            distances = @twinbench.kit.pose_mixups.distances;
            ratio = distances(pairs.pred) ./ distances(pairs.truth);
            is_short = ratio > metre_ratios(1) & ratio < metre_ratios(2);
            run.note('metres', twinbench.kit.pose_mixups.mostly(is_short, ratio, objects(:)), ...
                     twinbench.scorers.bop.estimates.row_names(ids));
            twinbench.kit.pose_mixups.note_other_readings(pairs.pred, pairs.truth, objects(:), run);
        end

    end
end
