classdef drawings
    %DRAWINGS Drawings of the worst items, with y downwards.

    methods (Static)

        function tables = drawing_tables(items, draw)
            %DRAWING_TABLES The builders of worst and shapes: the worst pages or documents, y downwards.
            %   ITEMS() has the columns of COUNT_VERDICTS; a row marked as not counted is never drawn.
            %   DRAW(ROW) gives a struct with layers, remark, picture and size, of which the last three may
            %   be empty. A layer has role, kind, n-by-2 points, and shape, which numbers them from 1.
            %   The frame is the picture's if that can be read, else the size, else one that fits.

            both = twinbench.core.Lazy(@() draw_worst(items(), draw));
            tables.worst = @() getfield(both.value(), 'worst'); %#ok<GFLD>
            tables.shapes = @() getfield(both.value(), 'shapes'); %#ok<GFLD>
        end

        function layer = box_layer(role, boxes)
            %BOX_LAYER The outlines of rows [x1, y1, x2, y2], as a layer for DRAWING_TABLES.

            corners = reshape(boxes(:, [1, 2, 3, 2, 3, 4, 1, 4])', 2, [])';
            layer = struct('role', role, 'kind', 'polygon', 'points', corners, ...
                           'shape', ceil((1:size(corners, 1))' / 4));
        end

    end
end

function both = draw_worst(items, draw)
    most_drawn = 12;
    names = [{'right'}, twinbench.kit.verdicts.error_names()];
    counts = cell2mat(cellfun(@(name) items.(name), names, 'UniformOutput', false));
    score = floor(items.score * 1e9 + 0.5) / 1e9;
    is_wrong = score < 1;
    if isfield(items, 'counted')
        is_wrong = is_wrong & items.counted;
    end
    [~, order] = sortrows([score, -sum(counts(:, 2:end), 2)]);
    chosen = order(find(is_wrong(order), most_drawn));

    n = numel(chosen);
    worst = struct('item', {items.item(chosen, 1)}, 'caption', {cell(n, 1)}, ...
                   'picture', {cell(n, 1)}, 'width', zeros(n, 1), 'height', zeros(n, 1));
    shapes = struct('item', {cell(0, 1)}, 'shape', zeros(0, 1), 'role', {cell(0, 1)}, ...
                    'kind', {cell(0, 1)}, 'x', zeros(0, 1), 'y', zeros(0, 1));
    for k = 1:n
        drawing = draw(chosen(k));
        [shapes, is_cut] = with_layers(shapes, worst.item{k}, drawing.layers);
        parts = {summary(score(chosen(k)), names, counts(chosen(k), :)), drawing.remark, ...
                 'Only a part is drawn.'};
        worst.caption{k} = strjoin(parts([true, ~isempty(drawing.remark), is_cut]), ' ');
        [worst.picture{k}, sides] = frame_of(drawing);
        [worst.width(k), worst.height(k)] = deal(sides(1), sides(2));
    end
    both = struct('worst', worst, 'shapes', shapes);
end

function text = summary(score, names, counts)
    parts = arrayfun(@(k) sprintf('%d %s', counts(k), names{k}), find(counts), ...
                     'UniformOutput', false);
    if isempty(parts)
        parts = {'none'};
    end
    text = sprintf('Score %.3f. Tables: %s.', score, strjoin(parts, ', '));
end

function [shapes, is_cut] = with_layers(shapes, name, layers)
    most_points = 6000; % Of one layer, so that a page of drawings stays small.
    is_cut = false;
    for layer = layers
        kept = min(numel(layer.shape), most_points);
        is_cut = is_cut || kept < numel(layer.shape);
        if kept < numel(layer.shape) && strcmp(layer.kind, 'polygon')
            kept = nnz(layer.shape < layer.shape(kept + 1));
        end
        shapes.item = [shapes.item; repmat({name}, kept, 1)];
        shapes.shape = [shapes.shape; max([shapes.shape; 0]) + layer.shape(1:kept, 1)];
        shapes.role = [shapes.role; repmat({layer.role}, kept, 1)];
        shapes.kind = [shapes.kind; repmat({layer.kind}, kept, 1)];
        shapes.x = [shapes.x; layer.points(1:kept, 1)];
        shapes.y = [shapes.y; layer.points(1:kept, 2)];
    end
end

function [picture, sides] = frame_of(drawing)
    picture = drawing.picture;
    sides = picture_size(picture);
    if ~isempty(sides)
        if ~(any(picture(1) == '/\') || picture(2) == ':')
            picture = fullfile(pwd, picture);
        end
        return
    end
    picture = '';
    points = vertcat(drawing.layers.points);
    if ~isempty(drawing.size)
        sides = drawing.size;
    elseif isempty(points)
        sides = [1, 1];
    else
        % The far margins mirror the near ones.
        sides = max(max(points, [], 1) + max(min(points, [], 1), 0), 1);
    end
end

function sides = picture_size(path)
    try
        pixels = twinbench.formats.images.read_image(path);
        sides = [size(pixels, 2), size(pixels, 1)];
    catch
        sides = [];
    end
end
