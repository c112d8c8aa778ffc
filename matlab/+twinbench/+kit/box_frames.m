classdef box_frames
    %BOX_FRAMES The frames that boxes may be written in, and the choice of the one that fits best.
    %   A frame measures the true boxes in pixels or against the size of their image, with y down or
    %   up. Its scale is fixed, or fitted for each axis. An IoU is the same in any such frame.
    %
    %   PAIRS has each predicted box beside each true box of its item, in the order of their images:
    %   the columns numbers, true, size (of the image; 1 where it is unknown), image, item, row (of
    %   the true box) and crowd (how many true boxes the item has).

    methods (Static)

        function reading = plain_reading(box_format, is_converted)
            %PLAIN_READING A way to read predicted boxes: pixels in a format, with no evidence yet.
            %   box_format    One of box_formats.names.
            %   is_converted  Whether numbers in that format were taken for corners, and converted to
            %                 the expected format.
            %   shift         What to add to the items.
            %   box_scale     pixels, unit, thousand, unit-square, frame (the pixels of a resized image)
            %                 or padded (the same with an offset).
            %   basis         The unit of length after scale: pixels, the sides of the image, its
            %                 long_side or short_side, or the side of the square it is centred in. With
            %                 each_image no one scale serves, and scale and factor stay 1.
            %   is_flipped    Whether y runs the other way.
            %   scale         What to multiply x and y by.
            %   offset        What to add to them then.
            %   factor        The truth's units in one written unit of x and y, for a typical image.
            %   hits          How many of total true boxes are hit, at an IoU of least.
            %   given         How many are hit as written.
            reading = struct('box_format', box_format, 'is_converted', is_converted, 'shift', 0, ...
                             'box_scale', 'pixels', 'basis', 'pixels', 'is_flipped', false, ...
                             'scale', [1, 1], 'offset', [0, 0], 'factor', [1, 1], ...
                             'hits', 0, 'total', 0, 'least', 0, 'given', 0);
        end

        function boxes = in_formats(readings, pairs, expected)
            %IN_FORMATS The n-by-4-by-k corners of the predicted boxes in each reading's format.
            sources = {pairs.numbers, twinbench.kit.box_formats.as_corners(pairs.numbers, expected)};
            boxes = zeros(numel(pairs.row), 4, numel(readings));
            for k = 1:numel(readings)
                numbers = sources{1 + readings(k).is_converted};
                boxes(:, :, k) = twinbench.kit.box_formats.as_corners(numbers, readings(k).box_format);
            end
            boxes = twinbench.kit.boxes.ordered(boxes);
        end

        function [boxes, target] = both_sides(reading, pairs, expected)
            %BOTH_SIDES The n-by-4 predicted and true boxes in a reading's frame.
            boxes = twinbench.kit.box_frames.in_formats(reading, pairs, expected);
            boxes = twinbench.kit.box_fits.moved(boxes, reading.scale, reading.offset);
            target = target_of(reading, pairs);
        end

        function [best, most] = best_in_frames(formats, pairs, is_fitted, expected)
            %BEST_IN_FRAMES The best of the FORMATS in the best fixed or fitted frame, and its merit.
            boxes = twinbench.kit.box_frames.in_formats(formats, pairs, expected);
            [best, frame] = deal(formats(1));
            most = 0;
            for row = frames(is_fitted)'
                [frame.box_scale, frame.basis, frame.is_flipped, needs_sizes, weight] = row{:};
                if needs_sizes && ~any(pairs.size(:) > 1)
                    continue
                end
                [target, unit] = target_of(frame, pairs);
                scale = ones(1, 2, numel(formats));
                offset = 0 * scale;
                if is_fitted
                    with_offset = strcmp(frame.box_scale, 'padded');
                    [scale, offset] = twinbench.kit.box_fits.fit_axes(boxes, target, with_offset);
                elseif strcmp(frame.box_scale, 'thousand')
                    scale(:) = 0.001;
                end
                if ~any(strcmp(frame.basis, {'pixels', 'image'}))
                    scale = (scale + scale(1, [2, 1], :)) / 2;
                end
                moved = twinbench.kit.box_fits.moved(boxes, scale, offset);
                ious = twinbench.kit.boxes.iou(moved, target, false);
                [merit, k] = max(sum(twinbench.kit.box_fits.closeness(ious), 1), [], 3);
                if merit * weight > most
                    most = merit * weight;
                    unit = sort(unit, 1);
                    best = frame;
                    best.box_format = formats(k).box_format;
                    best.is_converted = formats(k).is_converted;
                    best.scale = scale(1, :, k);
                    best.offset = offset(1, :, k);
                    best.factor = best.scale .* unit(floor(end / 2) + 1, :);
                end
            end
        end

    end
end

function list = frames(is_fitted)
    % box_scale, basis, is_flipped, whether it needs the images' sizes, and a weight. Freedom always
    % helps a fit, so a freer or rarer frame must fit that much better.
    if is_fitted
        list = {'frame', 'pixels', false, false, 1
                'frame', 'pixels', true, true, 0.99
                'frame', 'image', false, true, 0.98
                'frame', 'image', true, true, 0.97
                'frame', 'long_side', false, true, 0.965
                'frame', 'square', false, true, 0.96
                'frame', 'short_side', false, true, 0.95
                'padded', 'pixels', false, false, 0.91
                'padded', 'pixels', true, false, 0.9};
    else
        list = {'pixels', 'pixels', false, false, 1
                'pixels', 'pixels', true, true, 0.99
                'unit', 'image', false, true, 0.98
                'thousand', 'image', false, true, 0.98
                'unit', 'image', true, true, 0.97
                'unit-square', 'square', false, true, 0.97};
    end
end

function [target, unit] = target_of(reading, pairs)
    % The true boxes in a reading's frame, and its n-by-2 unit of length.
    sizes = pairs.size;
    switch reading.basis
        case 'pixels'
            unit = ones(size(sizes));
        case 'image'
            unit = sizes;
        case 'short_side'
            unit = min(sizes, sizes(:, [2, 1]));
        otherwise
            unit = max(sizes, sizes(:, [2, 1]));
    end
    target = pairs.true + [unit - sizes, unit - sizes] / 2 * strcmp(reading.basis, 'square');
    if reading.is_flipped
        % A fitted offset stands for the height.
        target(:, [2, 4]) = sizes(:, 2) * ~strcmp(reading.box_scale, 'padded') - target(:, [2, 4]);
    end
    target = twinbench.kit.boxes.ordered(target ./ [unit, unit]);
end
