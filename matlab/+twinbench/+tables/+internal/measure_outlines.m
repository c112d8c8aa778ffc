function outlines = measure_outlines(outlines)
    %MEASURE_OUTLINES Add the bounding boxes and exact areas of closed outlines.
    %   OUTLINES has m-by-2 points that lie end to end, the count for each outline, and
    %   source_of(k), which names the file of outline k. It gains start, boxes [x1 y1 x2 y2],
    %   is_box (upright rectangles) and area. Column 1 of area counts every lobe; column 2 leaves
    %   out those that wind the minority way.

    count = outlines.count;
    n = numel(count);
    outlines.start = twinbench.internal.starts_of(count);
    outlines.boxes = zeros(n, 4);
    owner = twinbench.internal.expand(count, count);
    if ~isempty(owner)
        for side = 1:2
            outlines.boxes(:, side) = accumarray(owner, outlines.points(:, side), [n, 1], @min);
            outlines.boxes(:, side + 2) = accumarray(owner, outlines.points(:, side), [n, 1], @max);
        end
        outlines.boxes(count == 0, :) = 0;
    end

    % A rectangle may repeat its first corner at the end.
    chosen = twinbench.internal.where(count == 4 | count == 5);
    corners = outlines.start(chosen, 1) + [repmat(0:3, numel(chosen), 1), mod(4, count(chosen, 1))];
    x = diff(reshape(outlines.points(corners, 1), [], 5), 1, 2) == 0;
    y = diff(reshape(outlines.points(corners, 2), [], 5), 1, 2) == 0;
    outlines.is_box = false(n, 1);
    outlines.is_box(chosen) = (all([x(:, [1 3]), y(:, [2 4])], 2) | ...
                               all([y(:, [1 3]), x(:, [2 4])], 2)) & ...
        all(outlines.points(corners(:, 1), :) == outlines.points(corners(:, 5), :), 2);

    outlines.area = repmat(prod(outlines.boxes(:, 3:4) - outlines.boxes(:, 1:2), 2), 1, 2);
    others = twinbench.internal.where(~outlines.is_box);
    for column = 1:2
        outlines.area(others, column) = twinbench.tables.internal.common_area({outlines}, ...
                                                                              others, column == 2);
    end
end
