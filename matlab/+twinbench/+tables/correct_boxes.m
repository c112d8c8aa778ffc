function boxes = correct_boxes(boxes, page, varargin)
    %CORRECT_BOXES Move the edges of one page's boxes onto its ruled lines.
    %   CORRECTED = twinbench.tables.correct_boxes(BOXES, LINES) applies CascadeTabNet's rule.
    %   BOXES and CORRECTED are n-by-4, with rows (x1, y1, x2, y2) in pixels counted from 0 at the
    %   top left, as in COCO files. LINES is a struct with the fields horizontal and vertical, each
    %   such rows, as in a lines file. An edge that does not move keeps its fraction.
    %
    %   CORRECTED = twinbench.tables.correct_boxes(BOXES, PAGE, 'protocol', 'strict') moves an
    %   edge less than 15 pixels. PAGE is the lines, an image file, or a uint8 array of grey or RGB
    %   values. Only strict finds lines in MATLAB; the published method needs OpenCV.
    %
    %   See also twinbench.evaluate.

    entry = twinbench.core.catalog.entry('tablebank');
    declared = entry.options(strcmp({entry.options.name}, 'protocol'));
    options = twinbench.core.options.resolve_options(declared, varargin);
    run = twinbench.core.Run(entry, options);
    run = run.under(twinbench.core.catalog.quirks_of(entry, options.protocol));

    boxes = four_columns(boxes, 'boxes');
    found = lines_of(twinbench.core.values.plain_text(page), run.has('hough-lines'));
    lines = twinbench.scorers.tablebank.lines.joined(1, {found});
    boxes = twinbench.scorers.tablebank.correction.correct(ones(size(boxes, 1), 1), boxes, lines, run);
end

function values = four_columns(values, name)
    [values, are_boxes] = twinbench.formats.box_lists.as_boxes(values);
    if ~are_boxes || ~all(twinbench.scorers.tablebank.coco.are_usable(values))
        error('twinbench:tablebank:boxes', ...
              'The %s must be rows of four finite numbers (x1, y1, x2, y2), none beyond 1e9.', name);
    end
end

function found = lines_of(page, hough)
    if isscalar(page) && any(isfield(page, {'horizontal', 'vertical'}))
        found = {given_lines(page, 'horizontal'), given_lines(page, 'vertical')};
        return
    end
    pixels = page;
    if ischar(page)
        pixels = twinbench.scorers.tablebank.lines.read_page(page);
        if isempty(pixels)
            error('twinbench:tablebank:images', ...
                  'Cannot read %s as an image. Check the path, or save it as PNG.', page);
        end
    elseif islogical(page)
        pixels = 255 * uint8(page);
    end
    if ~isa(pixels, 'uint8') || isempty(pixels) || ~ismember(size(pixels(:, :, :), 3), [1, 3])
        error('twinbench:tablebank:images', ...
              'The page must be an image file, uint8 grey or RGB values, or its lines.');
    end
    found = twinbench.scorers.tablebank.lines.find_in_pixels(pixels, hough);
end

function ends = given_lines(page, direction)
    ends = zeros(0, 4);
    if isfield(page, direction)
        ends = four_columns(page.(direction), [direction, ' lines']);
    end
end
