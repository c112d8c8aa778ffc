function layer = box_layer(role, boxes)
    %BOX_LAYER The outlines of rows [x1, y1, x2, y2], as a layer for DRAWING_TABLES.

    corners = reshape(boxes(:, [1, 2, 3, 2, 3, 4, 1, 4])', 2, [])';
    layer = struct('role', role, 'kind', 'polygon', 'points', corners, ...
                   'shape', ceil((1:size(corners, 1))' / 4));
end
