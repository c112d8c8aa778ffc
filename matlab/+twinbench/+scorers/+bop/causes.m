classdef causes
    %CAUSES Why a result loses points of its first headline metric, and the drawings of each cause.
    %   A cause's rows are instances, or for the causes of false estimates, estimates.

    methods (Static)

        function examined = examine(detail, error_name, run)
            %EXAMINE Find what is most wrong with each instance's estimate, as that error sees it.
            %   EXAMINED has the attempts, their diagnosis, and each instance's pair with its estimate, or 0.
            examined.pair = twinbench.scorers.bop.attempts.meant_pairs(detail);
            examined.attempts = twinbench.scorers.bop.attempts.attempts_of(detail.measured, examined.pair, ...
                                                                           error_name);
            weights = weights_of(detail.measured, examined.attempts, examined.pair, error_name, run);
            examined.diagnosis = twinbench.kit.pose_causes.diagnose(examined.attempts, weights, run);
        end

        function losses = find_losses(detail, examined, run)
            %FIND_LOSSES Score the result anew with each cause put right.
            run = twinbench.scorers.bop.mending.for_headline(run);
            [measured, pairs] = deal(detail.measured, detail.measured.pairs);
            [losses.metric, losses.score] = twinbench.scorers.bop.mending.headline(measured, run);
            if losses.score > 1 - twinbench.kit.items.noise()
                losses.causes = twinbench.kit.causes.cause('missing', 0, 0, losses.score, []);
                return
            end
            [pair, diagnosis] = deal(examined.pair, examined.diagnosis);
            is_lost = are_lost(detail, pair, run);
            is_far = marks_at(twinbench.scorers.bop.matching.lost_as_far(measured, run.options.errors), pair);
            is_far = is_far & is_lost & run.has('far-origin');
            is_unseen = is_lost & ~is_far & marks_at(are_unseen(measured, run), pair);

            % For each pair, the instance that its estimate was meant for, if that loses points.
            wrong = twinbench.core.groups.where(is_lost & pair > 0);
            meant = zeros(max([pairs.estimate; 0]), 1);
            meant(pairs.estimate(pair(wrong))) = wrong;
            meant = meant(pairs.estimate, 1);

            all_mended = twinbench.core.Lazy(@() with_all_mended(measured, diagnosis, meant, run));
            with_mended = @(marks) score_with_mended(measured, all_mended, pair, meant, marks, run);
            with_offset = @(offset) score_with_offset(measured, diagnosis, offset, run);
            found = twinbench.kit.pose_causes.causes_of(diagnosis, is_lost & ~is_far & ~is_unseen, ...
                                                        losses.score, with_mended, with_offset);
            if any(is_far)
                mended = score_of(measured, run.without_quirks({'far-origin'}));
                found(end + 1) = twinbench.kit.causes.cause('far origin', nnz(is_far), numel(pair), ...
                                                            mended, find(is_far));
            end
            if any(is_unseen)
                measured.errors.vsd(pair(is_unseen), :) = 0;
                found(end + 1) = twinbench.kit.causes.cause('unseen', nnz(is_unseen), numel(pair), ...
                                                            score_of(measured, run), find(is_unseen));
            end
            [found.out_of] = deal(nnz(measured.truth.scenes.is_counted | pair > 0));
            if isfield(detail, 'judged')
                found = [found, false_estimates(detail, pair, run)];
            end
            losses.causes = found;
        end

        function drawing = draw(measured, examined, row, cause)
            %DRAW Draw an instance with its estimate, or a false estimate with the instances of its object.
            [truth, attempts] = deal(measured.truth, examined.attempts);
            if ~ismember(cause, {'duplicate', 'false estimate'})
                frame = view_of(truth, attempts.truth.image(row), attempts.truth.object(row));
                drawing = twinbench.kit.pose_drawings.draw_attempt(frame, attempts, examined.diagnosis, ...
                                                                   row, cause);
                visible = sprintf('%.0f%%', floor(100 * truth.scenes.visibility(row) + 0.5));
                drawing.facts(end + 1, :) = {'visible', visible};
                return
            end
            claim = twinbench.core.groups.take(measured.claims, row);
            [name, points] = deal(attempts.models.name{claim.object}, attempts.models.points{claim.object});
            poses = num2cell(truth.scenes.pose(truth.scenes.target == claim.target, :), 2);
            shown = repmat({'truth', points, [], ''}, numel(poses), 1);
            shown(:, 3) = poses(:);
            is_usable = all(abs(claim.pose) <= 1e70);
            if is_usable
                shown(end + 1, :) = {'prediction', points, claim.pose, ''};
            end
            words = {'has no usable pose', 'is in an image that does not show it', 'repeats another', ...
                     'is near no instance of it'};
            words = words{find([~is_usable, isempty(poses), strcmp(cause, 'duplicate'), true], 1)};
            facts = {'object', name; 'score', 'none'};
            if isfinite(claim.score)
                facts{2, 2} = sprintf('%.3g', claim.score);
            end
            frame = view_of(truth, claim.image, claim.object);
            caption = sprintf('The estimate of %s %s.', name, words);
            drawing = twinbench.kit.pose_drawings.draw_poses(frame, caption, facts, shown);
        end

    end
end

function weights = weights_of(measured, attempts, pair, name, run)
    % How much an error minds each instance's turn, its depth and its lateral shift.
    weights = ones(numel(pair), 3);
    if ismember(name, {'mspd', 'proj'})
        % In the image, a change of depth shows only as a change of size.
        radius = attempts.models.diameter(attempts.truth.object, 1) / 2;
        weights(:, 2) = radius ./ max(attempts.truth.pose(:, 12), radius);
    elseif ismember(name, {'re', 'te'})
        weights = weights .* ([true, false, false] == strcmp(name, 're'));
    elseif strcmp(name, 'rete')
        errors = [measured.errors.re, measured.errors.te];
        limits = twinbench.scorers.bop.matching.thresholds(name, run.has('te-units'));
        fails = errors(pair(pair > 0), :) >= reshape(limits, 1, 2);
        weights(pair > 0, :) = fails(:, [1, 2, 2]);
    end
end

function marks = marks_at(marks, places)
    % The marks at these places, and false at 0.
    marks = [false; marks];
    marks = marks(1 + places, 1);
end

function score = score_of(measured, run)
    [~, score] = twinbench.scorers.bop.mending.headline(measured, run);
end

function mended = with_all_mended(measured, diagnosis, meant, run)
    chosen = twinbench.core.groups.where(meant > 0);
    poses = twinbench.kit.pose_causes.mended_poses(diagnosis, measured.truth.scenes.pose);
    mended = twinbench.scorers.bop.mending.with_poses(measured, chosen, poses(meant(chosen), :), run);
end

function score = score_with_mended(measured, all_mended, pair, meant, marks, run)
    if any(pair(marks))
        mended = twinbench.scorers.bop.mending.mixed(measured, all_mended.value(), marks_at(marks, meant));
    else
        mended = twinbench.scorers.bop.mending.with_answers(measured, find(marks), run);
    end
    score = score_of(mended, run);
end

function score = score_with_offset(measured, diagnosis, offset, run)
    centre = diagnosis.centre(measured.pairs.instance, :);
    pred = twinbench.kit.pose_bias.moved(measured.pairs.pred, centre, offset);
    score = score_of(twinbench.scorers.bop.mending.with_poses(measured, (1:size(pred, 1))', pred, run), run);
end

function frame = view_of(truth, image, object_row)
    ids = [truth.targets.image_ids(image, :), truth.objects.id(object_row)];
    name = twinbench.scorers.bop.scoring.joined_ids(ids);
    picture = twinbench.scorers.bop.layout.picture_file(truth.root, truth.dataset, ids(1), ids(2));
    frame = struct('item', name{1}, 'picture', picture, ...
                   'camera', reshape(truth.scenes.camera(image, :), 3, 3)');
end

function is_lost = are_lost(detail, pair, run)
    % Mark the instances that cost points because they are not matched at some threshold.
    [measured, scenes] = deal(detail.measured, detail.measured.truth.scenes);
    is_lost = false(size(pair));
    for name = run.options.errors
        errors = twinbench.scorers.bop.matching.compared_errors(measured, name{1}, run);
        limits = twinbench.scorers.bop.matching.thresholds(name{1}, run.has('te-units'));
        matched = twinbench.scorers.bop.matching.match(measured, detail.ranks, errors, limits);
        is_lost = is_lost | any(any(matched == 0, 2), 3);
    end
    if run.options.n_top > 0
        % Only so many of a target's instances are asked for, and those with an estimate come first.
        [~, order] = sortrows([scenes.target, pair == 0]);
        is_lost(order(twinbench.core.groups.place_in_run(scenes.target) > run.options.n_top)) = false;
    end
    is_lost = is_lost & (scenes.is_counted | pair > 0);
end

function is_unseen = are_unseen(measured, run)
    % Mark the exact pairs that VSD fails, which it does where nothing of the object is visible.
    exact_diameters = 0.001;
    is_unseen = false(size(measured.pairs.target));
    if ismember('vsd', run.options.errors)
        is_exact = twinbench.scorers.bop.matching.scaled_errors(measured, 'mssd') < exact_diameters;
        is_unseen = is_exact & all(measured.errors.vsd == 1, 2);
    end
end

function found = false_estimates(detail, pair, run)
    % Detection's causes for the estimates that count, but were meant for no instance.
    widest_diameters = 0.5;
    [measured, pairs] = deal(detail.measured, detail.measured.pairs);
    spare = reshape(setdiff(detail.judged.estimate, pairs.estimate(pair(pair > 0))), [], 1);
    [~, order] = sort(-measured.claims.score(spare, 1));
    spare = spare(order, 1);
    is_near = twinbench.scorers.bop.matching.scaled_errors(measured, 'mssd') < widest_diameters;
    repeats = ismember(spare, pairs.estimate(is_near));
    kinds = {'duplicate', spare(repeats, 1); 'false estimate', spare(~repeats, 1)};
    found = cell(1, 2);
    for k = 1:2
        [name, chosen, mended] = deal(kinds{k, :}, NaN);
        if ~isempty(chosen)
            mended = score_of(twinbench.scorers.bop.mending.without(measured, chosen), run);
        end
        found{k} = twinbench.kit.causes.cause(name, numel(chosen), numel(detail.judged.estimate), ...
                                              mended, chosen);
    end
    found = [found{:}];
end
