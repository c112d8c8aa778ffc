classdef box_notes
    %BOX_NOTES Put a reading of boxes, which BOX_MIXUPS has found, into notes.

    methods (Static)

        function names = changes(reading, expected)
            %CHANGES Name each way in which a reading differs from pixels in the EXPECTED format.
            %   NAMES is a cell row of shifted-items, swapped-axes, sizes-as-corners, corners-as-sizes,
            %   box-format (any other), flipped-y and box-scale.
            found = twinbench.kit.box_formats.entry(reading.box_format);
            if reading.is_converted
                expected = 'xyxy';
            end
            taken_for = twinbench.kit.box_formats.entry(expected);
            is_swapped = isequal(found.places, taken_for.places([2, 1, 4, 3]));
            is_in_order = is_swapped || isequal(found.places, taken_for.places);
            holds = {found.holds, taken_for.holds};
            is_known = is_in_order && (strcmp(holds{:}) || ~any(strcmp(holds, 'centre')));
            differs = {'shifted-items', reading.shift ~= 0
                       'swapped-axes', is_swapped
                       'sizes-as-corners', is_known && isequal(holds, {'sizes', 'corners'})
                       'corners-as-sizes', is_known && isequal(holds, {'corners', 'sizes'})
                       'box-format', ~is_known
                       'flipped-y', reading.is_flipped
                       'box-scale', ~strcmp(reading.box_scale, 'pixels')};
            names = differs([differs{:, 2}], 1)';
        end

        function note_reading(reading, expected, codes, run, varargin)
            %NOTE_READING Give a note for each of a reading's CHANGES: box-format or box-scale.
            %   Each row of the cell CODES may give a change a note of the benchmark's own, or none with
            %   ''; a later row overrides an earlier. Its text can use {evidence}, {shift} and the
            %   NAME, VALUE pairs that follow RUN. Of these, {remedy} ends the common notes, and is empty
            %   by default. shifted-items has no common note.
            codes = [{'flipped-y', 'box-scale'; 'box-scale', 'box-scale'}; codes];
            notes = twinbench.kit.box_notes.changes(reading, expected);
            for k = 1:numel(notes)
                named = [{'box-format'}; codes(strcmp(codes(:, 1), notes{k}), 2)];
                notes(k) = named(end);
            end
            form = twinbench.kit.box_formats.entry(expected);
            gaps = {'evidence', evidence(reading, expected), 'shift', reading.shift, 'wanted', form.numbers};
            if ~any(strcmp(varargin(1:2:end), 'remedy'))
                gaps = [gaps, {'remedy', ''}];
            end
            for code = reshape(unique(notes(~cellfun('isempty', notes))), 1, [])
                run.note(code{1}, reading.hits, gaps{:}, varargin{:});
            end
        end

    end
end

function text = evidence(reading, expected)
    is_padded = strcmp(reading.box_scale, 'padded');
    is_named = ~any(strcmp(reading.box_scale, {'pixels', 'frame', 'padded'}));
    applies = {'shifted', reading.shift ~= 0
               'format', ~strcmp(reading.box_format, expected) && ~reading.is_converted
               'converted', reading.is_converted
               strrep(reading.box_scale, '-', '_'), is_named
               reading.basis, strcmp(reading.box_scale, 'frame')
               'padded', is_padded
               'flipped', reading.is_flipped && ~is_padded};
    signs = [1, 1 - 2 * (reading.is_flipped && is_padded)];
    scale = rounded(reading.scale) .* signs;
    extent = rounded(1 ./ reading.scale);
    offset = floor(reading.offset .* signs + 0.500001);
    form = twinbench.kit.box_formats.entry(reading.box_format);
    gaps = struct('numbers', form.numbers, 'x', scale(1), 'y', scale(2), 'width', extent(1), ...
                  'height', extent(2), 'right', offset(1), 'down', offset(2), 'count', reading.hits, ...
                  'shift', reading.shift, 'total', reading.total, 'least', reading.least, ...
                  'given', reading.given);
    common = twinbench.core.catalog.common();
    words = @(key, details) twinbench.core.grammar.filled(key, common.box_readings.(key), details);
    ways = cellfun(@(key) words(key, gaps), applies([applies{:, 2}], 1)', 'UniformOutput', false);
    gaps.reading = strjoin(ways, ', and ');
    text = words('evidence', gaps);
end

function values = rounded(values)
    % Keep three digits, or four from 1,000. A half goes up in spite of rounding errors.
    unit = 10.^max(2 - floor(log10(values)), 0);
    values = floor(values .* unit + 0.500001) ./ unit;
end
