classdef boxes
    %BOXES Overlaps of upright boxes.

    methods (Static)

        function area = pixel_area(boxes)
            %PIXEL_AREA The area of each row (low, low, high, high) whose corners are inclusive pixels.

            area = (boxes(:, 3) - boxes(:, 1) + 1) .* (boxes(:, 4) - boxes(:, 2) + 1);
        end

        function shared = pixel_overlap(a, b)
            %PIXEL_OVERLAP The area that the boxes in each row share. See also PIXEL_AREA.

            sides = min(a(:, 3:4), b(:, 3:4)) - max(a(:, 1:2), b(:, 1:2)) + 1;
            shared = max(sides(:, 1), 0) .* max(sides(:, 2), 0);
        end

        function iou = pixel_iou(a, b)
            %PIXEL_IOU The IoU of the boxes in each row; 0 for an empty or inverted box.

            shared = twinbench.kit.boxes.pixel_overlap(a, b);
            iou = shared ./ (twinbench.kit.boxes.pixel_area(a) + twinbench.kit.boxes.pixel_area(b) - shared);
            iou(~(shared > 0)) = 0;
        end

        function shared = box_overlap(a, b)
            %BOX_OVERLAP The area that the boxes in each row share, with no pixel added to a side.

            sides = max(min(a(:, 3:4), b(:, 3:4)) - max(a(:, 1:2), b(:, 1:2)), 0);
            shared = sides(:, 1) .* sides(:, 2);
        end

    end
end
