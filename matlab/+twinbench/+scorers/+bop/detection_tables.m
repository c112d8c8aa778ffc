classdef detection_tables
    %DETECTION_TABLES The tables that only detection has, and its intervals, which are drawn from them.

    methods (Static)

        function content = object_columns(judged)
            %OBJECT_COLUMNS Each object's counted instances and its APs.
            first = first_curves(judged);
            figures = twinbench.scorers.bop.detection.object_figures(judged);
            counts = struct('instances', accumarray(first.true_curve, 1));
            content = twinbench.core.values.with_fields(counts, figures);
        end

        function content = curve_table(judged)
            %CURVE_TABLE The mean AP at each threshold of each error.
            names = strcat('ap_', fieldnames(judged.measures));
            means = cellfun(@(each) mean(each.ap, 3)', struct2cell(judged.measures), 'UniformOutput', false);
            content = struct('curve', {reshape(repmat(names', 10, 1), [], 1)}, ...
                             'x', repmat((1:10)' / 10, numel(names), 1), 'y', vertcat(means{:}));
        end

        function content = estimate_table(judged)
            %ESTIMATE_TABLE The estimates that count, with the thresholds at which each is true, and dropped.
            first = first_curves(judged);
            content = struct('object', first.curve, 'unit', first.unit, 'confidence', first.score);
            for name = fieldnames(judged.curves)'
                content.(['true_', name{1}]) = judged.curves.(name{1}).true_at;
                content.(['dropped_', name{1}]) = judged.curves.(name{1}).dropped_at;
            end
        end

        function content = instance_table(judged)
            %INSTANCE_TABLE The counted instances.
            first = first_curves(judged);
            content = struct('object', first.true_curve, 'unit', first.true_unit);
        end

        function content = false_table(measured, limit, run)
            %FALSE_TABLE Count by kind the kept estimates that take no instance within LIMIT diameters.
            %   The error is MSSD. Claims of absent objects are counted under either protocol.
            kinds = {'absent object'; 'duplicate'; 'wrong pose'};
            [claims, pairs, ranking] = deal(measured.claims, measured.pairs, 2 - run.has('score-ties'));
            ranks = [pairs.file_rank, pairs.pose_rank];
            errors = twinbench.scorers.bop.matching.compared_errors(measured, 'mssd', run);
            taken = twinbench.scorers.bop.matching.match(measured, ranks(:, ranking), errors, limit);
            kind = 3 - 2 * (claims.target == 0);
            kind(pairs.estimate(errors < limit)) = 2;
            is_kept = claims.ranks(:, ranking) > 0;
            is_false = is_kept;
            is_false(pairs.estimate(taken(taken > 0))) = false;
            counts = twinbench.core.groups.sum_by(kind(is_false), 1, numel(kinds));
            content = struct('error', {kinds}, 'count', counts, 'share', counts / max(nnz(is_kept), 1));
        end

        function score = weighted_headline(table, keys, run)
            %WEIGHTED_HEADLINE The function from the units' weights to the APs under KEYS.
            as_doubles = @(content) structfun(@(column) double(column(:)), content, 'UniformOutput', false);
            [estimates, instances] = deal(as_doubles(table('estimates')), as_doubles(table('instances')));
            objects = table('objects');
            for name = twinbench.scorers.bop.detection.judged_errors(run)
                curves.(name{1}) = struct('count', numel(objects.object), 'curve', estimates.object, ...
                                          'unit', estimates.unit, 'score', estimates.confidence, ...
                                          'true_at', estimates.(['true_', name{1}]), ...
                                          'dropped_at', estimates.(['dropped_', name{1}]), ...
                                          'true_curve', instances.object, 'true_unit', instances.unit);
            end
            switches = {run.has('score-ties'), run.has('recall-grid')};
            score = @(weights) weighted(curves, switches, weights, keys);
        end

    end
end

function first = first_curves(judged)
    curves = struct2cell(judged.curves);
    first = curves{1};
end

function values = weighted(curves, switches, weights, keys)
    for name = fieldnames(curves)'
        measures = twinbench.kit.average_precision.measure(curves.(name{1}), switches{:}, weights);
        by_error.(name{1}) = twinbench.kit.average_precision.mean_figure(measures.ap);
    end
    figures = twinbench.scorers.bop.detection.headline(by_error);
    values = cell2mat(cellfun(@(key) figures.(key), reshape(keys, 1, []), 'UniformOutput', false));
end
