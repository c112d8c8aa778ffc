classdef drawings
    %DRAWINGS Drawings of the worst items, with y downwards.

    methods (Static)

        function builders = tables(draw_all)
            %TABLES The builders of worst, shapes, drawn_facts and drawn_cells.
            %   DRAW_ALL() gives an n-by-2 cell: each drawing, after the name of its cause.
            %
            %   A drawing is a struct with item, caption and layers, and perhaps picture, size, facts (an
            %   n-by-2 cell of labels and texts to show beside it) and grids. LAYER and GRID make the
            %   elements of layers and grids, and either may be []. The frame is the picture's if that can
            %   be read, else the size, else one that fits.
            caused = twinbench.core.Lazy(draw_all);
            builders.worst = @() worst_table(caused.value());
            builders.shapes = @() shape_table(caused.value());
            builders.drawn_facts = @() fact_table(caused.value());
            builders.drawn_cells = @() cell_table(caused.value());
        end

        function one = layer(role, kind, points, shape, labels, is_faint)
            %LAYER Shapes of one role. SHAPE numbers those of the n-by-2 POINTS, in order from 1.
            %   LABELS, if given, has a text for each shape. IS_FAINT marks shapes that the drawing's cause
            %   is not about.
            if nargin < 5
                labels = {};
            end
            one = struct('role', role, 'kind', kind, 'points', points, 'shape', shape(:), ...
                         'labels', {labels(:)}, 'is_faint', nargin > 5 && is_faint);
        end

        function one = box_layer(role, boxes, varargin)
            %BOX_LAYER The outlines of rows [x1, y1, x2, y2]. Labels and is_faint may follow, as in LAYER.
            corners = reshape(boxes(:, [1, 2, 3, 2, 3, 4, 1, 4])', 2, [])';
            shape = ceil((1:size(corners, 1))' / 4);
            one = twinbench.kit.drawings.layer(role, 'polygon', corners, shape, varargin{:});
        end

        function one = grid(role, place, spans, text, partner, fault)
            %GRID The cells of a true or a predicted table, with their text.
            %   PLACE and SPANS are n-by-2: the first row and column, from 1, and how many of each. PARTNER
            %   is the cell of the other grid that each is set against, or 0. FAULT is '', or a word or two
            %   for how it differs, such as 'text' or 'span'.
            one = struct('role', role, 'place', place, 'spans', spans, 'text', {text(:)}, ...
                         'partner', partner(:), 'fault', {fault(:)});
        end

    end
end

function count = most_points()
    count = 6000; % Of one layer, so that a page of drawings stays small.
end

function worst = worst_table(caused)
    n = size(caused, 1);
    worst = struct('item', {cell(n, 1)}, 'caption', {cell(n, 1)}, 'picture', {cell(n, 1)}, ...
                   'width', zeros(n, 1), 'height', zeros(n, 1), 'cause', {caused(:, 1)});
    for k = 1:n
        drawing = caused{k, 2};
        worst.item{k} = drawing.item;
        worst.caption{k} = drawing.caption;
        if any(arrayfun(@(layer) numel(layer.shape), drawing.layers) > most_points())
            worst.caption{k} = [drawing.caption, ' Only a part is drawn.'];
        end
        [worst.picture{k}, sides] = frame_of(drawing);
        [worst.width(k), worst.height(k)] = deal(sides(1), sides(2));
    end
end

function shapes = shape_table(caused)
    shapes = struct('item', {cell(0, 1)}, 'shape', zeros(0, 1), 'role', {cell(0, 1)}, ...
                    'kind', {cell(0, 1)}, 'x', zeros(0, 1), 'y', zeros(0, 1), 'label', {cell(0, 1)}, ...
                    'faint', zeros(0, 1));
    for k = 1:size(caused, 1)
        drawing = caused{k, 2};
        for j = 1:numel(drawing.layers)
            shapes = with_layer(shapes, drawing.item, drawing.layers(j));
        end
    end
end

function shapes = with_layer(shapes, name, layer)
    kept = min(numel(layer.shape), most_points());
    if kept < numel(layer.shape) && strcmp(layer.kind, 'polygon')
        kept = nnz(layer.shape < layer.shape(kept + 1));
    end
    labels = repmat({''}, kept, 1);
    if ~isempty(layer.labels)
        labels = layer.labels(layer.shape(1:kept, 1), 1);
    end
    shapes.item = [shapes.item; repmat({name}, kept, 1)];
    shapes.shape = [shapes.shape; max([shapes.shape; 0]) + layer.shape(1:kept, 1)];
    shapes.role = [shapes.role; repmat({layer.role}, kept, 1)];
    shapes.kind = [shapes.kind; repmat({layer.kind}, kept, 1)];
    shapes.x = [shapes.x; layer.points(1:kept, 1)];
    shapes.y = [shapes.y; layer.points(1:kept, 2)];
    shapes.label = [shapes.label; labels];
    shapes.faint = [shapes.faint; repmat(double(layer.is_faint), kept, 1)];
end

function table = fact_table(caused)
    rows = cell(0, 3);
    for k = 1:size(caused, 1)
        drawing = caused{k, 2};
        if isfield(drawing, 'facts') && ~isempty(drawing.facts)
            rows = [rows; repmat({drawing.item}, size(drawing.facts, 1), 1), drawing.facts]; %#ok<AGROW>
        end
    end
    table = struct('item', {rows(:, 1)}, 'label', {rows(:, 2)}, 'text', {rows(:, 3)});
end

function table = cell_table(caused)
    [texts, numbers] = deal(cell(0, 4), zeros(0, 5));
    for k = find(cellfun(@(drawing) isfield(drawing, 'grids'), caused(:, 2)'))
        drawing = caused{k, 2};
        for j = 1:numel(drawing.grids)
            one = drawing.grids(j);
            if ~isempty(one.text)
                owners = repmat({drawing.item, one.role}, numel(one.text), 1);
                texts = [texts; owners, one.text, one.fault]; %#ok<AGROW>
                numbers = [numbers; one.place, one.spans, one.partner]; %#ok<AGROW>
            end
        end
    end
    table = struct('item', {texts(:, 1)}, 'role', {texts(:, 2)}, 'row', numbers(:, 1), ...
                   'column', numbers(:, 2), 'rows', numbers(:, 3), 'columns', numbers(:, 4), ...
                   'partner', numbers(:, 5), 'text', {texts(:, 3)}, 'fault', {texts(:, 4)});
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
    points = [];
    if ~isempty(drawing.layers)
        points = vertcat(drawing.layers.points);
    end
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
