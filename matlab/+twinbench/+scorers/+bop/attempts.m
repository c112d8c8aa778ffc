classdef attempts
    %ATTEMPTS Give each instance the estimate that was meant for it, however far off that is.

    methods (Static)

        function pair = meant_pairs(detail)
            %MEANT_PAIRS Each instance's pair, or 0. No estimate is in two, nor far from a hidden instance.
            [measured, pairs] = deal(detail.measured, detail.measured.pairs);
            errors = twinbench.scorers.bop.matching.scaled_errors(measured, 'mssd');
            is_counted = measured.truth.scenes.is_counted;
            pair = zeros(size(is_counted));
            % In diameters. Near pairs go first, lest a wild estimate with a high score take their instance.
            for reach = [0.05, 0.15, 0.5, Inf]
                is_open = pair == 0 & (is_counted | reach < Inf);
                is_taken = ismember(pairs.estimate, pairs.estimate(pair(pair > 0)));
                ranks = detail.ranks .* (is_open(pairs.instance, 1) & ~is_taken);
                pair = max(pair, twinbench.scorers.bop.matching.match(measured, ranks, errors, reach));
            end
        end

        function found = attempts_of(measured, pair, error_name)
            %ATTEMPTS_OF An attempt for each instance, with the symmetries that the error forgives.
            [truth, scenes, objects] = deal(measured.truth, measured.truth.scenes, measured.truth.objects);
            placed = struct('image', truth.targets.image(scenes.target, 1), ...
                            'object', truth.object(scenes.target, 1), 'pose', scenes.pose);
            pred = [NaN(1, 12); measured.pairs.pred];
            pred = pred(1 + pair, :);
            if ismember(error_name, {'vsd', 'mssd', 'mspd'})
                for k = reshape(unique(placed.object(pair > 0)), 1, [])
                    here = pair > 0 & placed.object == k;
                    placed.pose(here, :) = nearest_alike(pred(here, :), scenes.pose(here, :), ...
                                                         objects.symmetries{k});
                end
            end

            % An object without a target has no model here. A point with the mean diameter stands in.
            annotated = scenes.annotated;
            unread = reshape(setdiff(annotated.object, objects.id), [], 1);
            ids = [objects.id; unread];
            names = twinbench.scorers.bop.attempts.object_names(truth, ids);
            is_unnamed = cellfun('isempty', names);
            names(is_unnamed) = arrayfun(@(id) sprintf('obj%d', id), ids(is_unnamed), 'UniformOutput', false);
            points = cellfun(@(model) model.points, objects.model(:), 'UniformOutput', false);
            points = [points; repmat({zeros(1, 3)}, size(unread))];
            by_adi = (objects.by_adi & strcmp(error_name, 'ad')) | strcmp(error_name, 'adi');
            models = struct('name', {names}, 'points', {points}, 'used', cellfun('size', points, 1), ...
                            'diameter', [objects.diameter; repmat(mean(objects.diameter), size(unread))], ...
                            'symmetric', [by_adi; false(size(unread))], 'millimetres', 1);
            [~, annotated.object(:)] = ismember(annotated.object, ids);
            found = struct('models', models, 'truth', placed, 'pred', pred, 'annotated', annotated);
        end

        function names = object_names(truth, ids)
            %OBJECT_NAMES Each id's customary name in its data set, or ''.
            [~, place] = ismember(ids, 1:numel(truth.dataset.object_names));
            names = [{''}; truth.dataset.object_names(:)];
            names = names(1 + place, 1);
        end

    end
end

function alike = nearest_alike(pred, truth, symmetries)
    % Turn each true pose by the symmetry that brings it nearest to the estimate's rotation.
    [i, j] = deal([1 1 1 2 2 2 3 3 3], [1 2 3 1 2 3 1 2 3]);
    between = truth(:, i) .* pred(:, j) + truth(:, i + 4) .* pred(:, j + 4) + ...
        truth(:, i + 8) .* pred(:, j + 8);
    maps = twinbench.kernels.deviation.as_maps(symmetries);
    turns = reshape(maps(:, :, [1:3, 5:7, 9:11]), [], 9)';
    chosen = zeros(size(truth, 1), 1);
    for part = twinbench.core.groups.batches(repmat(size(turns, 2), size(chosen)), 2^20)
        [~, chosen(part{1})] = max(floor(between(part{1}, :) * turns * 1e9 + 0.5), [], 2);
    end
    alike = twinbench.kernels.deviation.composed(reshape(truth, [], 1, 12), maps(chosen, :, :));
    alike = reshape(alike, [], 12);
end
