classdef drawings
    %DRAWINGS Drawings of the worst items, with y downwards.

    methods (Static)

        function builders = tables(order, draw)
            %TABLES The builders of worst and shapes.
            %   ORDER() gives the rows of the wrong items, worst first, and DRAW(ROW) draws one. Only the
            %   first few are drawn, and nothing is until a table is asked for.
            %
            %   A drawing is a struct with item, caption and layers, and perhaps picture and size. A layer
            %   has role, kind, n-by-2 points, and shape, which numbers them from 1. The frame is the
            %   picture's if that can be read, else the size, else one that fits.
            both = twinbench.core.Lazy(@() draw_worst(order(), draw));
            builders.worst = @() getfield(both.value(), 'worst'); %#ok<GFLD>
            builders.shapes = @() getfield(both.value(), 'shapes'); %#ok<GFLD>
        end

        function layer = box_layer(role, boxes)
            %BOX_LAYER The outlines of rows [x1, y1, x2, y2], as a layer for TABLES.

            corners = reshape(boxes(:, [1, 2, 3, 2, 3, 4, 1, 4])', 2, [])';
            layer = struct('role', role, 'kind', 'polygon', 'points', corners, ...
                           'shape', ceil((1:size(corners, 1))' / 4));
        end

    end
end

function both = draw_worst(order, draw)
    most_drawn = 12;
    n = min(numel(order), most_drawn);
    worst = struct('item', {cell(n, 1)}, 'caption', {cell(n, 1)}, 'picture', {cell(n, 1)}, ...
                   'width', zeros(n, 1), 'height', zeros(n, 1));
    shapes = struct('item', {cell(0, 1)}, 'shape', zeros(0, 1), 'role', {cell(0, 1)}, ...
                    'kind', {cell(0, 1)}, 'x', zeros(0, 1), 'y', zeros(0, 1));
    for k = 1:n
        drawing = draw(order(k));
        [shapes, is_cut] = with_layers(shapes, drawing.item, drawing.layers);
        worst.item{k} = drawing.item;
        worst.caption{k} = drawing.caption;
        if is_cut
            worst.caption{k} = [drawing.caption, ' Only a part is drawn.'];
        end
        [worst.picture{k}, sides] = frame_of(drawing);
        [worst.width(k), worst.height(k)] = deal(sides(1), sides(2));
    end
    both = struct('worst', worst, 'shapes', shapes);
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
    if isfield(drawing, 'picture')
        sides = picture_size(drawing.picture);
        if ~isempty(sides)
            picture = twinbench.core.paths.absolute(drawing.picture);
            return
        end
    end
    picture = '';
    points = vertcat(drawing.layers.points);
    if isfield(drawing, 'size') && ~isempty(drawing.size)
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
