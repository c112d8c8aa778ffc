function content = draw_worst(matches, name)
    %DRAW_WORST The table 'worst' or 'shapes': the wrong first boxes with the highest scores.

    entries = matches.entries;
    [boxes, scores] = worst_boxes(matches);
    entry = entries.box_entry(boxes, 1);
    names = twinbench.nlvd.internal.query_names(matches.truth, entries, entry);
    cause = matches.causes(boxes);
    none = cell(0, 1);
    worst = struct('item', {names}, 'caption', {names}, 'picture', {names}, ...
                   'width', zeros(size(names)), 'height', zeros(size(names)));
    shapes = struct('item', {none}, 'shape', zeros(0, 1), 'role', {none}, 'kind', {none}, ...
                    'x', zeros(0, 1), 'y', zeros(0, 1));
    for k = 1:numel(boxes)
        % The true boxes and then the first box, by their pixels' outer edges.
        true_boxes = matches.truth.boxes(entries.copy_truth(entries.copy_entry == entry(k)), :);
        outlines = [true_boxes; matches.corners(boxes(k))] - [1, 1, 0, 0];
        x = reshape(outlines(:, [2, 4, 4, 2])', [], 1);
        y = reshape(outlines(:, [1, 1, 3, 3])', [], 1);
        shapes.item = [shapes.item; repmat(names(k), size(x))];
        shapes.role = [shapes.role; repmat({'truth'}, numel(x) - 4, 1); ...
                       repmat({'prediction'}, 4, 1)];
        shapes.x = [shapes.x; x];
        shapes.y = [shapes.y; y];
        if strcmp(name, 'worst')
            worst.caption{k} = sprintf('The first box has score %.3g and IoU %.2f: %s.', ...
                                       scores(k), matches.iou(boxes(k)), ...
                                       matches.error_names{cause(k)});
            [worst.picture{k}, worst.width(k), worst.height(k)] = ...
                frame_of(matches.truth, entries.image_index(entry(k)), x, y);
        end
    end
    shapes.shape = ceil((1:numel(shapes.x))' / 4);
    shapes.kind = repmat({'polygon'}, size(shapes.x));
    both = struct('worst', worst, 'shapes', shapes);
    content = both.(name);
end

function [boxes, scores] = worst_boxes(matches)
    most_drawn = 12;
    entries = matches.entries;
    is_read = entries.line(entries.box_entry, 1) > 0;
    boxes = twinbench.core.groups.where(entries.box_rank == 1 & ~matches.correct & is_read);
    entry = entries.box_entry(boxes, 1);
    scores = matches.results.scores(entries.score_start(entry, 1) + ...
                                    entries.box_position(boxes, 1) - 1, 1);
    [~, order] = sort(-scores);
    query = (entries.image_index(entry, 1) - 1) * twinbench.nlvd.internal.id_limit() + ...
        entries.text(entry, 1);
    order = order(find(twinbench.core.groups.is_first(query(order)), most_drawn), 1);
    boxes = boxes(order, 1);
    scores = scores(order, 1);
end

function [picture, frame_width, frame_height] = frame_of(truth, image_index, x, y)
    % Without a picture, the far margins mirror the near ones.
    side = @(values) max(max(values) + max(min(values), 0), 1);
    [picture, frame_width, frame_height] = deal('', side(x), side(y));
    if ~isempty(truth.picture_folder)
        path = fullfile(truth.picture_folder, sprintf('%d.jpg', truth.images(image_index)));
        try
            pixels = twinbench.formats.images.read_image(path);
        catch
            return
        end
        [picture, frame_width, frame_height] = deal(path, size(pixels, 2), size(pixels, 1));
    end
end
