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
