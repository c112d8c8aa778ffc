classdef scoring
    %SCORING From poses to each frame's error, and from errors to accuracies and areas.

    methods (Static)

        function scored = score(data, run)
            %SCORE Measure each frame by ADD(-S). Its parts are what it adds to its class's four scores.
            %   The detail has data, each class's points_used, and each frame's error and its limit 0.1 d,
            %   in metres. The error of a miss is infinite.
            rules = run.entry.data;
            used = points_used(data, run);
            errors = errors_of(data, used, run);
            limit = rules.threshold_diameters * data.objects.diameter(data.object, 1);
            [parts.acc_m, parts.auc_m] = accuracy_and_area(errors, rules.threshold_metres);
            [parts.acc_d, parts.auc_d] = accuracy_and_area(errors, limit);
            detail = struct('data', data, 'points_used', used, 'error', errors, 'limit', limit);
            keys = data.keys;
            scored = struct('item', @() strcat(keys.class, {'/'}, keys.sequence, {'/'}, keys.frame), ...
                            'score', parts.auc_m, 'parts', parts, 'detail', detail);
        end

        function metrics = more_metrics(scored, run)
            %MORE_METRICS Each class's scores in percent, then their plain mean.
            data = scored.detail.data;
            by_part = twinbench.scorers.stereobj.scoring.class_scores(scored);
            frames = accumarray(data.object, 1);
            keys = {'acc@0.1m', 'auc@0.1m', 'acc@0.1d', 'auc@0.1d'};
            scores = cellfun(@(key) by_part.(twinbench.scorers.stereobj.scoring.part_of(key)), keys, ...
                             'UniformOutput', false);
            if run.options.ycb_auc
                strip = ycb_strip(scored.detail, run.entry.data.threshold_metres);
                keys{end + 1} = 'auc_ycb@0.1m';
                scores{end + 1} = by_part.auc_m + twinbench.scorers.stereobj.scoring.percent(strip, frames);
            end
            % A row for each key, and a column for each class.
            values = [scores{:}]';
            values = [values, twinbench.scorers.stereobj.scoring.class_mean(values, frames')];
            [key, name] = ndgrid(1:size(values, 1), 1:size(values, 2));
            names = [data.objects.name; {'mean'}];
            metrics = [strcat(names(name(:)), {'/'}, keys(key(:))'), num2cell(values(:))];
        end

        function scores = class_scores(scored)
            %CLASS_SCORES For each part, a column with the score of each class.
            object_of = scored.detail.data.object;
            frames = accumarray(object_of, 1);
            of_part = @(part) twinbench.scorers.stereobj.scoring.percent(accumarray(object_of, part), frames);
            scores = structfun(of_part, scored.parts, 'UniformOutput', false);
        end

        function scores = percent(sums, frames)
            %PERCENT Each class's score from the sum of a part over its frames; 0 where it has none.
            scores = twinbench.kit.rates.ratio(100 * sums, frames);
        end

        function means = class_mean(scores, frames)
            %CLASS_MEAN The mean over the classes that have frames. Each column is a class.
            means = sum(scores, 2) ./ sum(frames > 0, 2);
        end

        function part = part_of(key)
            %PART_OF The part behind a metric: acc_m for acc@0.1m, which cannot name a field.
            part = strrep(key, '@0.1', '_');
        end

    end
end

function used = points_used(data, run)
    published_points = 1024;
    used = cellfun('size', data.objects.points, 1);
    most = run.options.max_points;
    if isempty(most) && strcmp(run.options.form, 'merged')
        run.note('first-1024-points', used > published_points, 'total', numel(used));
        most = published_points * run.has('first-1024-points');
    end
    if ~isempty(most) && most > 0
        used = min(used, most);
    end
end

function errors = errors_of(data, used, run)
    % Each frame's ADD, or its ADD-S if its class is symmetric.
    measures = {@twinbench.kit.poses.add, @twinbench.kit.poses.adds};
    errors = Inf(size(data.object));
    advance = twinbench.core.progress.start('Measuring poses', numel(errors));
    for k = 1:numel(used)
        chosen = data.object == k;
        measure = measures{1 + data.objects.symmetric(k)};
        errors(chosen) = measure(data.objects.points{k}(1:used(k), :), ...
                                 twinbench.kit.poses.as_pages(data.pred(chosen, :)), ...
                                 twinbench.kit.poses.as_pages(data.truth(chosen, :)), ...
                                 'backend', run.options.backend, 'threads', run.options.threads);
        advance(nnz(chosen));
    end
end

function [accuracy, area] = accuracy_and_area(errors, limit)
    % Whether each error is under LIMIT, and the share of the thresholds that it is under. The mean
    % of the second is the exact area under the accuracy from 0 to LIMIT, over LIMIT.
    accuracy = double(errors < limit);
    area = twinbench.kit.rates.ratio(max(limit - errors, 0), limit);
end

function strip = ycb_strip(detail, metres)
    % What the YCB-Video toolbox adds to each class's sum of auc_m. It takes each step of the curve
    % at its upper height. That adds a strip one frame high, from 0 to the largest error that is
    % within the threshold.
    within = detail.error;
    within(within > metres) = 0;
    strip = accumarray(detail.data.object, within, [], @max) / metres;
end
