classdef boxes
    %BOXES Areas and overlaps of upright boxes.
    %   A box is a row [low, low, high, high]; which axis comes first does not matter. With INCLUSIVE,
    %   the corners are pixels that belong to the box, so each side is 1 longer. A third dimension may
    %   hold several versions of each box.

    methods (Static)

        function areas = area(boxes, inclusive)
            %AREA The area of each of the n-by-4 boxes.
            areas = (boxes(:, 3, :) - boxes(:, 1, :) + inclusive) .* ...
                (boxes(:, 4, :) - boxes(:, 2, :) + inclusive);
        end

        function shared = overlap(a, b, inclusive)
            %OVERLAP The area that the n-by-4 boxes in each row share.
            sides = max(min(a(:, 3:4, :), b(:, 3:4, :)) - max(a(:, 1:2, :), b(:, 1:2, :)) + inclusive, 0);
            shared = sides(:, 1, :) .* sides(:, 2, :);
        end

        function values = iou(a, b, inclusive)
            %IOU The intersection over union of the boxes in each row, as a column.
            %   A and B are n-by-4 rows [x1, y1, x2, y2], counted from the same origin. With INCLUSIVE,
            %   the corners are pixels that belong to the box, so each side is 1 longer. A box that is
            %   empty, inverted or has a NaN gets 0.
            shared = twinbench.kit.boxes.overlap(a, b, inclusive);
            both = twinbench.kit.boxes.area(a, inclusive) + twinbench.kit.boxes.area(b, inclusive);
            values = shared ./ (both - shared);
            % MIN and MAX pass over a NaN, so only the areas show one.
            values(~(shared > 0) | isnan(both)) = 0;
        end

        function boxes = corners(sized)
            %CORNERS N-by-4 rows [x, y, width, height] as [x1, y1, x2, y2].
            boxes = [sized(:, 1:2), sized(:, 1:2) + sized(:, 3:4)];
        end

        function boxes = ordered(boxes)
            %ORDERED N-by-4 boxes with the low corner first.
            [first, second] = deal(boxes(:, 1:2, :), boxes(:, 3:4, :));
            boxes = [min(first, second), max(first, second)];
        end

    end
end
