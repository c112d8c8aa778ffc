classdef mixups
    %MIXUPS Notes on poses that are unsound, or in another convention or unit.

    methods (Static)

        function note_poses(found, object_ids, run)
            %NOTE_POSES Note what needs no ground truth. OBJECT_IDS are the data set's, if known.

            rigid_slack = 0.05;
            note = @(code, marked) twinbench.scorers.bop.mixups.note_rows(run, code, found.ids, marked);
            run.note('no-estimates', isempty(found.score));
            note('nan-pose', ~found.is_finite);
            [a, b, c] = deal(found.pose(:, 1:3), found.pose(:, 5:7), found.pose(:, 9:11));
            products = sum(cat(3, a, b, c, a, a, b) .* cat(3, a, b, c, b, c, c), 2);
            skewed = any(abs(reshape(products, [], 6) - [1, 1, 1, 0, 0, 0]) > rigid_slack, 2);
            mirrors = sum((a(:, [2 3 1]) .* b(:, [3 1 2]) - a(:, [3 1 2]) .* b(:, [2 3 1])) .* c, 2) < 0;
            note('non-rigid', found.is_finite & (skewed | mirrors));
            if ~isempty(object_ids)
                note('unknown-objects', ~ismember(found.ids(:, 3), object_ids));
            end
        end

        function answered = note_coverage(found, target, targets, run)
            %NOTE_COVERAGE Note what has no estimate and what has no target; mark the answered targets.

            answered = twinbench.core.groups.sum_by(target(target > 0), 1, numel(targets.image)) > 0;
            twinbench.scorers.bop.mixups.note_rows(run, 'missing-targets', targets.ids, ~answered);
            scenes = unique(targets.ids(:, 1));
            twinbench.scorers.bop.mixups.note_rows(run, 'missing-scenes', scenes, ...
                                         ~ismember(scenes, targets.ids(answered, 1)));
            twinbench.scorers.bop.mixups.note_rows(run, 'ignored-rows', found.ids, target == 0);
        end

        function note_mixups(pairs, targets, run)
            %NOTE_MIXUPS Judge each target's best estimate against the instance nearest to it in rotation.

            metre_ratios = [1 / 3000, 1 / 300];
            pairs = twinbench.core.groups.take(pairs, pairs.file_rank == 1);
            if isempty(pairs.target)
                return
            end
            [~, order] = sort(pairs.target);
            pairs = twinbench.core.groups.take(pairs, order);
            rotation = [1:3, 5:7, 9:11];
            fit_of = @(entries) sum(pairs.pred(:, entries) .* pairs.gt(:, rotation), 2);
            fit = max(max(fit_of(rotation), fit_of([1:4:9, 2:4:10, 3:4:11])), -Inf);
            nearest = twinbench.core.groups.first_largest(pairs.target, floor(fit * 1e6 + 0.5));
            pairs = twinbench.core.groups.take(pairs, nearest);

            ids = targets.ids(pairs.target, :);
            [~, ~, object] = unique(ids(:, 3));
            distances = @twinbench.kit.pose_mixups.distances;
            ratio = distances(pairs.pred) ./ distances(pairs.gt);
            is_short = ratio > metre_ratios(1) & ratio < metre_ratios(2);
            is_short = twinbench.kit.pose_mixups.mostly(is_short, ratio, object(:));
            twinbench.scorers.bop.mixups.note_rows(run, 'metres', ids, is_short);
            twinbench.kit.pose_mixups.note_other_readings(pairs.pred, pairs.gt, object(:), run);
        end

        function note_rows(run, code, ids, marked)
            %NOTE_ROWS Note how many rows of IDS are MARKED, and name the first.

            if any(marked)
                run.note(code, nnz(marked), 'total', numel(marked), ...
                         'first', twinbench.scorers.bop.estimates.place(ids(find(marked, 1), :)));
            end
        end

    end
end
