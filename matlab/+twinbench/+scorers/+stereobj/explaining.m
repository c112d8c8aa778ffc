classdef explaining
    %EXPLAINING The tables behind StereOBJ-1M's scores, and resampling by sequence.

    methods (Static)

        function tables = report(items, options, ~)
            %REPORT The builders of the tables behind StereOBJ-1M's scores.

            frames = items.frames;
            objects = items.objects;
            frames.limit = 0.1 * objects.diameter(frames.object);
            kernel = {'backend', options.backend, 'threads', options.threads};
            cause = twinbench.core.Lazy(@() frame_causes(frames, objects, kernel));

            tables.frames = @() struct('class', {frames.class}, 'sequence', {frames.sequence}, ...
                                       'frame', {frames.frame}, 'answered', frames.answered, ...
                                       'error', frames.error);
            tables.classes = @() class_table(frames, objects);
            tables.items = @() item_table(frames);
            tables.units = @() struct('unit', {unique(frames.sequence)});
            tables.class_sums = @() class_sums(frames);
            tables.curves = @() curve_table(frames, objects);
            tables.errors = @() twinbench.kit.pose_causes.cause_table(cause.value());
            tables.by_class = @() causes_by('class', objects.name, frames, cause.value());
            tables.by_sequence = @() causes_by('sequence', unique(frames.sequence), frames, cause.value());
            drawn = twinbench.kit.drawings.tables(@() worst_frames(frames), ...
                                                  @(row) draw(row, frames, objects, cause.value()));
            tables = twinbench.core.values.with_fields(tables, drawn);
        end

        function score = resampler(report, keys, ~, ~)
            %RESAMPLER The mean over the classes that a resample of the sequences has frames of.

            sums = report.table('class_sums');
            grid = @(name) accumarray([sums.class_number, sums.unit_number], sums.(name));
            parts = cellfun(grid, regexprep(keys, '^mean/(\w+)@0\.1', '$1_'), 'UniformOutput', false);
            score = @(weights) class_means(grid('frames') * weights, parts, weights);
        end

    end
end

function parts = frame_parts(frames)
    % What each frame adds to its class's four scores.
    area = @(limit) max((limit - frames.error) ./ limit, 0);
    parts = struct('acc_m', double(frames.error < 0.1), 'auc_m', area(0.1), ...
                   'acc_d', double(frames.error < frames.limit), 'auc_d', area(frames.limit));
end

function content = class_table(frames, objects)
    count = accumarray(frames.object, 1);
    facts = struct('class', {objects.name}, 'symmetric', objects.symmetric, ...
                   'diameter', objects.diameter, 'points', objects.points_used, 'frames', count);
    scores = structfun(@(part) 100 * accumarray(frames.object, part) ./ count, ...
                       frame_parts(frames), 'UniformOutput', false);
    content = twinbench.core.values.with_fields(facts, scores);
end

function content = item_table(frames)
    parts = frame_parts(frames);
    scores = struct('item', {names_of(frames)}, 'score', parts.auc_m, 'error', frames.error);
    pred = twinbench.kit.poses.as_pages(frames.pred);
    gt = twinbench.kit.poses.as_pages(frames.gt);
    offsets = twinbench.kit.pose_causes.pose_offsets(pred, gt);
    content = twinbench.core.values.with_fields(scores, offsets);
end

function content = class_sums(frames)
    [~, ~, unit] = unique(frames.sequence);
    [numbers, ~, place] = unique([unit(:), frames.object], 'rows');
    counts = struct('unit_number', numbers(:, 1), 'class_number', numbers(:, 2), ...
                    'frames', accumarray(place(:), 1));
    sums = structfun(@(part) accumarray(place(:), part), frame_parts(frames), ...
                     'UniformOutput', false);
    content = twinbench.core.values.with_fields(counts, sums);
end

function content = curve_table(frames, objects)
    steps = 100;
    x = (0:steps)' * 0.1 / steps;
    y = zeros(numel(x), numel(objects.name));
    for k = 1:numel(objects.name)
        errors = sort(frames.error(frames.object == k));
        y(:, k) = twinbench.core.groups.count_below(errors, x) / numel(errors);
    end
    names = repmat([{'mean'}, objects.name'], numel(x), 1);
    content = struct('curve', {names(:)}, 'x', repmat(x, size(names, 2), 1), ...
                     'y', [mean(y, 2); y(:)]);
end

function cause = frame_causes(frames, objects, kernel)
    cause = zeros(size(frames.error));
    is_wrong = ~(frames.error < frames.limit);
    for k = reshape(unique(frames.object(is_wrong)), 1, [])
        chosen = find(is_wrong & frames.object == k);
        pred = twinbench.kit.poses.as_pages(frames.pred(chosen, :));
        gt = twinbench.kit.poses.as_pages(frames.gt(chosen, :));
        points = objects.points{k}(1:objects.points_used(k), :);
        limit = frames.limit(chosen(1));
        cause(chosen) = twinbench.kit.pose_causes.causes(points, pred, gt, limit, ...
                                                         objects.symmetric(k), kernel{:});
    end
end

function content = causes_by(heading, names, frames, cause)
    [~, group] = ismember(frames.(heading), names);
    counts = twinbench.kit.pose_causes.cause_counts(cause, group, numel(names));
    content = twinbench.core.values.with_fields(struct(heading, {names}, ...
                                                       'frames', accumarray(group, 1)), counts);
end

function wrong = worst_frames(frames)
    wrong = twinbench.core.groups.where(isfinite(frames.error) & frames.error >= frames.limit);
    wrong = wrong(twinbench.kit.items.largest_first(frames.error(wrong)), 1);
end

function drawing = draw(row, frames, objects, cause)
    frame = twinbench.core.groups.take(frames, row);
    causes = twinbench.kit.pose_causes.cause_names();
    caption = sprintf('Off by %.1f cm, mostly %s.', 100 * frame.error, causes{cause(row)});
    name = names_of(frame);
    drawing = twinbench.kit.pose_causes.pose_drawing(name{1}, caption, objects.points{frame.object}, ...
                                                     twinbench.kit.poses.as_pages(frame.pred), ...
                                                     twinbench.kit.poses.as_pages(frame.gt));
end

function names = names_of(frames)
    names = cell(0, 1);
    if ~isempty(frames.class)
        names = strcat(frames.class, {'/'}, frames.sequence, {'/'}, frames.frame);
    end
end

function values = class_means(frames, parts, weights)
    values = cellfun(@(part) sum(part * weights ./ max(frames, 1), 1), parts(:), ...
                     'UniformOutput', false);
    values = 100 * vertcat(values{:}) ./ sum(frames > 0, 1);
end
