classdef box_formats
    %BOX_FORMATS The ways to write a box as four numbers. The catalog lists them, under box_formats.

    methods (Static)

        function list = names()
            %NAMES The formats' names, such as xyxy and cxcywh, the commonest first, as a cell row.
            common = twinbench.core.catalog.common();
            list = {common.box_formats.name};
        end

        function form = entry(box_format)
            %ENTRY A format's numbers in words, what it holds, and the places of x, y, x and y, from 1.
            common = twinbench.core.catalog.common();
            form = common.box_formats(strcmp(box_format, {common.box_formats.name}));
            form.places = form.places(:)' + 1;
        end

        function boxes = as_corners(numbers, box_format)
            %AS_CORNERS N-by-4 rows in a format as [x1, y1, x2, y2].
            form = twinbench.kit.box_formats.entry(box_format);
            boxes = numbers(:, form.places);
            if strcmp(form.holds, 'centre')
                boxes = [boxes(:, 1:2) - boxes(:, 3:4) / 2, boxes(:, 1:2) + boxes(:, 3:4) / 2];
            elseif strcmp(form.holds, 'sizes')
                boxes = twinbench.kit.boxes.corners(boxes);
            end
        end

    end
end
