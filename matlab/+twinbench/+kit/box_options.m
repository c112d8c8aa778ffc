classdef box_options
    %BOX_OPTIONS The options box_format and box_scale, which say how predicted boxes are written.
    %   WRITTEN holds boxes as they were given, with all that it takes to read them: n-by-4 numbers in
    %   its box_format and box_scale; size, the n-by-2 width and height of each box's image; and frame,
    %   those of the resized image that the model saw. An unknown size is NaN.

    methods (Static)

        function names = formats()
            %FORMATS The values of box_format.
            names = {'xywh', 'xyxy', 'cxcywh', 'yxyx'};
        end

        function names = scales()
            %SCALES The values of box_scale.
            names = {'pixels', 'unit', 'thousand', 'grid999', 'frame', 'unit-square'};
        end

        function text = within_limit()
            %WITHIN_LIMIT What a record needs once its boxes are scaled, for messages.
            text = 'boxes that are within 1e9 once they are in pixels';
        end

        function written = written_boxes(numbers, usual_format, records, record, sizes, image, run)
            %WRITTEN_BOXES Gather what the options need to read NUMBERS, by default in the USUAL_FORMAT.
            %   RECORD is each box's row in RECORDS, and IMAGE its row in the truth's m-by-2 SIZES, or 0 if
            %   it is not to be scored. Where the truth has no size, the record's image_size serves. A
            %   record that lacks a size that it needs is faulty, and its boxes come out as NaN. If no box
            %   has the sizes that it needs, the error is twinbench:BENCHMARK:size.
            unknown = NaN(size(numbers, 1), 2);
            written = struct('numbers', numbers, 'box_format', usual_format, ...
                             'box_scale', run.options.box_scale, 'size', unknown, 'frame', unknown);
            if ~isempty(run.options.box_format)
                written.box_format = run.options.box_format;
            end
            if ~strcmp(written.box_scale, 'pixels')
                sizes = twinbench.kit.box_options.known_sizes([0, 0; sizes]);
                written.size = sizes(image + 1, :);
                lacks = isnan(written.size(:, 1));
                if any(lacks)
                    stated = twinbench.kit.box_options.known_sizes(records.unchecked_matrix('image_size', 2));
                    written.size(lacks, :) = stated(record(lacks), :);
                end
                wanted = 'an image_size [width, height], as the ground truth has no size for its image';
                require(written.size, image > 0, wanted, records, record, run);
            end
            if strcmp(written.box_scale, 'frame')
                stated = twinbench.kit.box_options.known_sizes(records.unchecked_matrix('frame', 2));
                written.frame = stated(record, :);
                wanted = 'a frame [width, height]: the size of the image that the model saw';
                require(written.frame, image > 0, wanted, records, record, run);
            end
        end

        function sizes = known_sizes(sizes)
            %KNOWN_SIZES The n-by-2 SIZES, with NaN for both sides unless both are finite and above 0.
            sizes(~all(sizes > 0 & sizes < Inf, 2), :) = NaN;
        end

        function written = rows_of(written, selection)
            %ROWS_OF Some of the boxes.
            for name = {'numbers', 'size', 'frame'}
                written.(name{1}) = written.(name{1})(selection, :);
            end
        end

        function boxes = as_corners(written)
            %AS_CORNERS N-by-4 rows [x1, y1, x2, y2] in pixels, neither rounded nor clipped.
            boxes = twinbench.kit.box_formats.as_corners(written.numbers, written.box_format);
            boxes = twinbench.kit.box_options.in_pixels(boxes, written.box_scale, written.size, ...
                                                        written.frame);
        end

        function boxes = as_sized(written)
            %AS_SIZED N-by-4 rows [x, y, width, height] in pixels. Boxes given so stay untouched.
            boxes = written.numbers;
            if ~(strcmp(written.box_format, 'xywh') && strcmp(written.box_scale, 'pixels'))
                boxes = twinbench.kit.box_options.as_corners(written);
                boxes(:, 3:4) = boxes(:, 3:4) - boxes(:, 1:2);
            end
        end

        function corners = in_pixels(corners, box_scale, sizes, frames)
            %IN_PIXELS Scale n-by-4 corners to pixels. Corners in single precision are scaled in that.
            if strcmp(box_scale, 'pixels')
                return
            end
            sides = cast([sizes, sizes], class(corners));
            grids = struct('unit', 1, 'thousand', 1000, 'grid999', 999, 'frame', [frames, frames]);
            if strcmp(box_scale, 'unit-square')
                longer = max(sides, [], 2);
                corners = corners .* longer - floor((longer - sides) / 2);
            else
                corners = corners ./ cast(grids.(box_scale), class(corners)) .* sides;
            end
        end

        function changes = note_mixup(written, item, true_boxes, true_item, sizes, image, shifts, codes, run)
            %NOTE_MIXUP Note a reading that hits far more than the options' own, with the values that mend it.
            %   The arguments are those of box_mixups.find_reading and box_notes.note_reading. The result is
            %   the reading's box_notes.changes, against sizes in pixels.
            boxes = twinbench.kit.box_options.as_sized(written);
            found = twinbench.kit.box_mixups.find_reading(boxes, item, true_boxes, true_item, 'xywh', ...
                                                          sizes, image, shifts);
            changes = {};
            if ~isempty(found)
                sentence = remedy(found, written, item, true_boxes, true_item, sizes);
                twinbench.kit.box_notes.note_reading(found, 'xywh', codes, run, 'remedy', sentence);
                changes = twinbench.kit.box_notes.changes(found, 'xywh');
            end
        end

    end
end

function best = remedy(reading, written, item, true_boxes, true_item, sizes)
    % Try each pair of values, and name the best that hits about as often as the reading.
    most_on_an_item = 50;  % As in the search for mix-ups.
    nearly_as_many = 0.9;
    clearly_closer = 1.02;
    [~, ~, place] = unique(true_item);
    counts = accumarray(place(:), 1);
    usable = twinbench.core.groups.where(counts(place) <= most_on_an_item);
    [box, truth] = twinbench.kit.matching.pairs_within(item, true_item(usable));
    [truth, tried] = deal(usable(truth, 1), twinbench.kit.box_options.rows_of(written, box));
    sizes = twinbench.kit.box_options.known_sizes(sizes(truth, :));
    tried.size(~isnan(sizes)) = sizes(~isnan(sizes));
    common = twinbench.core.catalog.common();
    [best, most] = deal('', 0);
    for box_scale = [{written.box_scale}, twinbench.kit.box_options.scales()]
        for box_format = twinbench.kit.box_options.formats()
            [tried.box_format, tried.box_scale] = deal(box_format{1}, box_scale{1});
            ious = twinbench.kit.boxes.iou(twinbench.kit.box_options.as_corners(tried), ...
                                           true_boxes(truth, :), false);
            is_hit = ious >= reading.least;
            % Grids of 1000 and 999 hardly differ, so the commoner value keeps its place.
            is_closer = sum(ious(is_hit)) > clearly_closer * most;
            if is_closer && numel(unique(truth(is_hit))) >= nearly_as_many * reading.hits
                best = twinbench.core.grammar.filled('remedy', common.box_readings.remedy, tried);
                most = sum(ious(is_hit));
            end
        end
    end
    tried.box_format = format_in_a_frame(reading, written);
    if isempty(best) && ~isempty(tried.box_format)
        best = twinbench.core.grammar.filled('remedy', common.box_readings.frame_remedy, tried);
    end
end

function box_format = format_in_a_frame(reading, written)
    % The format of boxes that only lack their frame, which cannot be tried.
    is_plain = ~(reading.is_flipped || reading.is_converted || reading.shift ~= 0);
    is_resized = strcmp(reading.box_scale, 'frame') && ~strcmp(reading.basis, 'square');
    box_format = '';
    if ~(is_plain && is_resized && strcmp(written.box_scale, 'pixels'))
        return
    elseif strcmp(reading.box_format, 'xywh')
        box_format = written.box_format;
    elseif strcmp(written.box_format, 'xywh') && ...
            any(strcmp(reading.box_format, twinbench.kit.box_options.formats()))
        box_format = reading.box_format;
    end
end

function require(sizes, is_needed, wanted, records, record, run)
    lacks = is_needed & isnan(sizes(:, 1));
    if any(lacks) && isequal(lacks, is_needed)
        error(['twinbench:', run.entry.name, ':size'], 'With box_scale %s, each record needs %s.', ...
              run.options.box_scale, wanted);
    end
    records.require(~lacks, wanted, record);
end
