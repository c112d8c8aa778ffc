classdef mending
    %MENDING Change some estimates of a result that has been measured, and score it anew.

    methods (Static)

        function narrowed = for_headline(run)
            %FOR_HEADLINE A run without notes, and with only the errors that the first headline metric needs.
            [narrowed, errors] = deal(run.aside(), run.options.errors);
            if ~twinbench.scorers.bop.tasks.is_detection(run)
                narrowed.settle('errors', errors(1:1 + 2 * all(ismember({'vsd', 'mssd', 'mspd'}, errors))));
            end
        end

        function [key, value] = headline(measured, run)
            %HEADLINE The key and the value of the first headline metric.
            scored = twinbench.scorers.bop.scoring.score(struct('measured', measured), run);
            if isfield(scored.detail, 'judged')
                figures = twinbench.scorers.bop.detection.object_figures(scored.detail.judged);
                figures = [fieldnames(figures), struct2cell(figures)];
            else
                sums = structfun(@sum, scored.parts, 'UniformOutput', false);
                figures = twinbench.scorers.bop.scoring.reduce(sums, run);
            end
            [key, value] = deal(figures{1, 1}, mean(figures{1, 2}));
        end

        function measured = with_poses(measured, chosen, pred, run)
            %WITH_POSES Give the CHOSEN rows of the pairs other estimated poses, and measure them.
            measured.pairs.pred(chosen, :) = pred;
            changed = twinbench.core.groups.take(measured.pairs, chosen);
            errors = twinbench.scorers.bop.pairs.measure(measured.truth, changed, run);
            for name = fieldnames(errors)'
                measured.errors.(name{1})(chosen, :) = errors.(name{1});
            end
        end

        function measured = mixed(measured, changed, is_changed)
            %MIXED Take the marked pairs from what WITH_POSES returned, which spares measuring them again.
            measured.pairs.pred(is_changed, :) = changed.pairs.pred(is_changed, :);
            for name = fieldnames(changed.errors)'
                measured.errors.(name{1})(is_changed, :) = changed.errors.(name{1})(is_changed, :);
            end
        end

        function measured = with_answers(measured, instances, run)
            %WITH_ANSWERS Add the true poses of these sorted instances, as the best-scored estimates.
            [truth, pairs, claims] = deal(measured.truth, measured.pairs, measured.claims);
            [target, pose] = deal(truth.scenes.target(instances, 1), truth.scenes.pose(instances, :));
            [estimate, score] = deal((1:numel(target))', Inf(size(target)));
            if ~isempty(claims)
                estimate = estimate + numel(claims.score);
                answers = struct('image', truth.targets.image(target, 1), 'target', target, ...
                                 'object', truth.object(target, 1), 'score', score, ...
                                 'ranks', ones(numel(target), 2), 'pose', pose);
                measured.claims = joined(claims, answers);
            end
            % An exact estimate that chooses first takes its own instance, and so needs no other pair.
            place = twinbench.core.groups.place_in_run(target);
            added = struct('estimate', estimate, 'instance', instances, 'target', target, ...
                           'file_rank', place, 'pose_rank', place, 'score', score, ...
                           'pred', pose, 'truth', pose);
            pairs.file_rank = pairs.file_rank + max(place) * (pairs.file_rank > 0);
            pairs.pose_rank = pairs.pose_rank + max(place) * (pairs.pose_rank > 0);
            measured.pairs = joined(pairs, added);
            measured.errors = joined(measured.errors, twinbench.scorers.bop.pairs.measure(truth, added, run));
        end

        function measured = without(measured, estimates)
            %WITHOUT Leave out these estimates of a detection result.
            is_kept = ~ismember(measured.pairs.estimate, estimates);
            measured.pairs = twinbench.core.groups.take(measured.pairs, is_kept);
            measured.errors = twinbench.core.groups.take(measured.errors, is_kept);
            measured.claims.ranks(estimates, :) = 0;
        end

    end
end

function second = joined(first, second)
    % The columns of SECOND, each after that of FIRST.
    for name = fieldnames(second)'
        second.(name{1}) = [first.(name{1}); second.(name{1})];
    end
end
