function [worst, shapes] = draw_poses(names, captions, models, pred, gt)
    %DRAW_POSES The tables worst and shapes: each model's points in both of its poses.
    %   NAMES, CAPTIONS and MODELS are cell columns, and poses are 3-by-4-by-n. There are two
    %   parallel projections of one scale.

    drawn_points = 150;
    side = 400;
    margin = 20;
    sides = repmat(side, numel(names), 1);
    worst.item = names;
    worst.caption = cellfun(@(text) [text, ' Left: from the camera. Right: from above.'], ...
                            captions, 'UniformOutput', false);
    worst.picture = repmat({''}, size(sides));
    worst.width = 2 * sides;
    worst.height = sides;

    drawn = cell(numel(names), 1);
    for k = 1:numel(names)
        sample = models{k}(1:ceil(end / drawn_points):end, :);
        posed = [sample * gt(:, 1:3, k)' + gt(:, 4, k)'
                 sample * pred(:, 1:3, k)' + pred(:, 4, k)'];
        extent = max(max(posed) - min(posed));
        posed = (posed - (min(posed) + max(posed)) / 2) * (side - 2 * margin) / (extent + ~extent);
        role = repmat(1 + ((1:size(posed, 1))' > size(sample, 1)), 2, 1);
        views = [posed(:, 1:2); posed(:, 1) + side, -posed(:, 3)] + side / 2;
        drawn{k} = [repmat(k, size(role)), role, views];
    end
    drawn = vertcat(zeros(0, 4), drawn{:});
    roles = {'truth'; 'prediction'};
    shapes = struct('item', {names(drawn(:, 1), 1)}, 'shape', drawn(:, 1:2) * [2; 1] - 2, ...
                    'role', {roles(drawn(:, 2))}, ...
                    'kind', {repmat({'points'}, size(drawn, 1), 1)}, ...
                    'x', drawn(:, 3), 'y', drawn(:, 4));
end
