classdef scoring
    %SCORING From poses to each frame's error, and from errors to accuracies and areas.

    methods (Static)

        function items = score(data, options, quirks, run)
            %SCORE Measure each frame by ADD, or by ADD-S if its class is symmetric.
            %   ITEMS.frames has a row for each true frame; error is in metres, and infinite for a miss.

            published_points = 1024;
            objects = data.objects;
            sizes = cellfun('size', objects.points, 1);
            most = options.max_points;
            if isempty(most) && strcmp(options.form, 'merged')
                run.note('first-1024-points', nnz(sizes > published_points), 'total', numel(sizes));
                most = published_points * ismember('first-1024-points', quirks);
            end
            objects.points_used = sizes;
            if ~isempty(most) && most > 0
                objects.points_used = min(sizes, most);
            end

            measures = {@twinbench.kit.poses.add, @twinbench.kit.poses.adds};
            frames = data.frames;
            frames.error = Inf(size(frames.object));
            for k = 1:numel(sizes)
                chosen = frames.object == k;
                measure = measures{1 + objects.symmetric(k)};
                frames.error(chosen) = measure(objects.points{k}(1:objects.points_used(k), :), ...
                                               twinbench.kit.poses.as_pages(frames.pred(chosen, :)), ...
                                               twinbench.kit.poses.as_pages(frames.gt(chosen, :)), ...
                                               'backend', options.backend, 'threads', options.threads);
            end
            items = struct('objects', objects, 'frames', frames);
        end

        function [keys, values] = reduce(items, options, ~)
            %REDUCE Each class's scores in percent, then their plain mean.

            metres = 0.1;
            share_of_diameter = 0.1;
            names = {'acc@0.1m', 'auc@0.1m', 'acc@0.1d', 'auc@0.1d', 'auc_ycb@0.1m'};
            classes = items.objects.name;
            values = zeros(5, numel(classes));
            for k = 1:numel(classes)
                errors = items.frames.error(items.frames.object == k);
                values(1:2, k) = accuracy_and_area(errors, metres);
                values(3:4, k) = accuracy_and_area(errors, share_of_diameter * items.objects.diameter(k));
                % That toolbox takes each step at its upper height, which adds up to one more strip.
                largest = max([0; errors(errors <= metres)]);
                values(5, k) = values(2, k) + 100 * largest / (metres * numel(errors));
            end
            shown = 1:4 + options.ycb_auc;
            values = [values(shown, :), mean(values(shown, :), 2)];
            keys = strcat(repmat([classes', {'mean'}], numel(shown), 1), {'/'}, ...
                          repmat(names(shown)', 1, size(values, 2)));
            keys = keys(:)';
            values = values(:)';
        end

    end
end

function scores = accuracy_and_area(errors, limit)
    below = errors(errors < limit);
    scores = 100 * [numel(below); sum((limit - below) / limit)] / numel(errors);
end
