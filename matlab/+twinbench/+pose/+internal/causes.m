function cause = causes(points, pred, gt, limit, symmetric, kernel)
    %CAUSES An index into CAUSE_NAMES for each of one model's wrong poses, which are 3-by-4-by-n.
    %   A flip is a large turn that leaves the shape within LIMIT, on a model not scored as
    %   symmetric. Otherwise the cause is whichever part alone moves the points most. KERNEL is a
    %   cell of the name-value pairs backend and threads.

    flip_degrees = 45;
    index_of = @(name) find(strcmp(name, twinbench.pose.internal.cause_names()));
    offsets = twinbench.pose.internal.pose_offsets(pred, gt);
    turned = [pred(:, 1:3, :), gt(:, 4, :)];
    measures = {@twinbench.pose.add, @twinbench.pose.adds};
    by_rotation = feval(measures{1 + symmetric}, points, turned, gt, kernel{:});
    [~, cause] = max(round(1e9 * [by_rotation, offsets.depth, offsets.lateral] / limit), [], 2);
    cause = cause + index_of('rotation') - 1;
    large = find(offsets.rotation > flip_degrees & ~symmetric);
    if ~isempty(large)
        alike = twinbench.pose.adds(points, pred(:, :, large), gt(:, :, large), kernel{:}) < limit;
        cause(large(alike)) = index_of('flip');
    end
    cause(~all(isfinite(reshape(pred, 12, [])), 1)) = index_of('missing');
end
