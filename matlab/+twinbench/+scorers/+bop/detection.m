classdef detection
    %DETECTION The detection task: which estimates are true, and each object's average precision.

    methods (Static)

        function names = judged_errors(run)
            %JUDGED_ERRORS The chosen errors, and mssd_mm with mssd, as a cell row.
            names = [run.options.errors, repmat({'mssd_mm'}, 1, ismember('mssd', run.options.errors))];
        end

        function judged = judge(measured, ranks, unit_of, run)
            %JUDGE Match at every threshold. RANKS is each pair's, and UNIT_OF each image's unit.
            %   JUDGED.estimate has the rows of the estimates that count, by object and falling score. Its
            %   curves and measures are by error, with mssd_mm for MSSD at the thresholds in millimetres.
            [claims, truth] = deal(measured.claims, measured.truth);
            place = claims.ranks(:, 2 - run.has('score-ties'));
            is_absent = place > 0 & claims.target == 0;
            run.note('absent-objects-free', is_absent);
            kept = twinbench.core.groups.where(place > 0 & ~(is_absent & run.has('absent-objects-free')));
            [~, order] = sortrows([truth.targets.image_rank(claims.image(kept, 1), 1), place(kept, 1)]);
            kept = kept(order, 1);
            order = twinbench.kit.average_precision.ranked(claims.object(kept, 1), claims.score(kept, 1));
            judged.estimate = kept(order, 1);

            claims = twinbench.core.groups.take(claims, judged.estimate);
            counted = truth.scenes.target(truth.scenes.is_counted, 1);
            curves = struct('count', numel(truth.objects.id), 'curve', claims.object, ...
                            'unit', unit_of(claims.image, 1), 'score', claims.score, ...
                            'true_curve', truth.object(counted, 1), ...
                            'true_unit', unit_of(truth.targets.image(counted, 1), 1));
            switches = {run.has('score-ties'), run.has('recall-grid')};
            for name = twinbench.scorers.bop.detection.judged_errors(run)
                [true_at, dropped_at] = outcomes(measured, ranks, name{1}, numel(place), run);
                curves.true_at = true_at(judged.estimate, 1);
                curves.dropped_at = dropped_at(judged.estimate, 1);
                judged.curves.(name{1}) = curves;
                judged.measures.(name{1}) = twinbench.kit.average_precision.measure(curves, switches{:});
            end
            note_quirks(measured, judged, curves, run);
        end

        function parts = image_parts(measured, judged, run)
            %IMAGE_PARTS Count each image's instances, and its true and false estimates at the mean threshold.
            [targets, image] = deal(measured.truth.targets, measured.claims.image(judged.estimate, 1));
            [found, wrong] = deal(zeros(size(image)));
            for name = run.options.errors
                curves = judged.curves.(name{1});
                found = found + count_of(curves.true_at);
                wrong = wrong + 10 - count_of(curves.true_at + curves.dropped_at);
            end
            per_image = @(owner, values) twinbench.core.groups.sum_by(owner, values, ...
                                                                      size(targets.image_ids, 1));
            thresholds = 10 * numel(run.options.errors);
            parts = struct('instances', per_image(targets.image, targets.inst_count), ...
                           'found', per_image(image, found) / thresholds, ...
                           'wrong', per_image(image, wrong) / thresholds);
        end

        function scores = image_scores(parts)
            %IMAGE_SCORES Each image's F1, or 1 where there is nothing to find and nothing false.
            total = parts.instances + parts.found + parts.wrong;
            scores = 2 * parts.found ./ total;
            scores(total == 0) = 1;
        end

        function figures = headline(by_error)
            %HEADLINE Put APs under their keys, led by the mean of MSSD's and MSPD's if both are there.
            figures = struct();
            if all(isfield(by_error, {'mssd', 'mspd'}))
                figures.ap = (by_error.mssd + by_error.mspd) / 2;
            end
            for name = fieldnames(by_error)'
                figures.(['ap_', name{1}]) = by_error.(name{1});
            end
        end

        function figures = object_figures(judged)
            %OBJECT_FIGURES The HEADLINE of each object, as columns.
            by_error = structfun(@(each) reshape(mean(each.ap, 2), [], 1), judged.measures, ...
                                 'UniformOutput', false);
            figures = twinbench.scorers.bop.detection.headline(by_error);
        end

        function found = metrics(measured, judged)
            %METRICS The means over objects, the count and time, each threshold's AP and each object's.
            layouts = struct('mssd', 'ap_mssd@%.2gd', 'mspd', 'ap_mspd@%.2gpx', 'mssd_mm', 'ap_mssd@%.2gmm');
            by_object = twinbench.scorers.bop.detection.object_figures(judged);
            [keys, values] = deal(fieldnames(by_object), cell2mat(struct2cell(by_object)'));
            found = [keys, num2cell(mean(values, 1)')];
            found(end + 1, :) = {'targets', sum(measured.truth.targets.inst_count)};
            found(end + 1, :) = {'time_per_image', measured.time_per_image};
            for name = fieldnames(judged.measures)'
                own = arrayfun(@(limit) sprintf(layouts.(name{1}), limit), ...
                               twinbench.scorers.bop.matching.thresholds(name{1}, false), ...
                               'UniformOutput', false);
                found = [found; own, num2cell(mean(judged.measures.(name{1}).ap, 3)')]; %#ok<AGROW>
            end
            for k = 1:size(values, 1)
                own = strcat(sprintf('obj%d/', measured.truth.objects.id(k)), keys);
                found = [found; own, num2cell(values(k, :)')]; %#ok<AGROW>
            end
        end

    end
end

function [true_at, dropped_at] = outcomes(measured, ranks, name, count, run)
    % The thresholds at which each estimate takes a counted instance, and a hidden one.
    errors = twinbench.scorers.bop.matching.compared_errors(measured, name, run);
    limits = twinbench.scorers.bop.matching.thresholds(name, false);
    matched = twinbench.scorers.bop.matching.match(measured, ranks, errors, limits);
    [instance, limit, pair] = find(matched(:, :));
    estimate = measured.pairs.estimate(pair(:), 1);
    is_counted = measured.truth.scenes.is_counted(instance(:), 1);
    true_at = twinbench.core.groups.sum_by(estimate, 2.^(limit(:) - 1) .* is_counted, count);
    dropped_at = twinbench.core.groups.sum_by(estimate, 2.^(limit(:) - 1) .* ~is_counted, count);
end

function counts = count_of(bits)
    counts = sum(mod(floor(bits ./ 2.^(0:9)), 2), 2);
end

function note_quirks(measured, judged, curves, run)
    % CURVES are those of any error, since all have the same rows.
    [claims, pairs] = deal(measured.claims, measured.pairs);
    % Order can matter at the cap, within a target, and between tied estimates that fare unalike.
    matters = (claims.ranks(:, 1) == 0) ~= (claims.ranks(:, 2) == 0);
    matters(pairs.estimate(pairs.file_rank ~= pairs.pose_rank)) = true;
    is_tied = ~twinbench.core.groups.opens_run(curves.curve, curves.score);
    recall = zeros(curves.count, 1);
    for name = fieldnames(judged.curves)'
        own = judged.curves.(name{1});
        differs = twinbench.core.groups.opens_run(own.true_at, own.dropped_at);
        matters(judged.estimate(is_tied & differs)) = true;
        recall = max(recall, reshape(max(judged.measures.(name{1}).recall, [], 2), [], 1));
    end
    run.note('score-ties', numel(unique(claims.image(matters) * curves.count + claims.object(matters))));
    counts = accumarray(curves.true_curve, 1);
    run.note('recall-grid', twinbench.kit.average_precision.meet_raised_levels(counts, recall));
    run.note('far-origin', twinbench.scorers.bop.matching.lost_as_far(measured, fieldnames(judged.curves)'));
end
