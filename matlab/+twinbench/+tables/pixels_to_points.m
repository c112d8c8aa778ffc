function points = pixels_to_points(boxes, dpi, image_height)
    %PIXELS_TO_POINTS Convert boxes on the image of a whole page to PDF points, for ICDAR 2013.
    %   POINTS = twinbench.tables.pixels_to_points(BOXES, DPI, IMAGE_HEIGHT) takes n-by-4 rows
    %   [x1, y1, x2, y2] in pixels, with y down. The image's top-left corner is (0, 0) and its
    %   bottom-right corner (width, IMAGE_HEIGHT), so the pixels I(r1:r2, c1:c2) are the box
    %   [c1 - 1, r1 - 1, c2, r2]. DPI is the resolution at which the page was rendered.
    %
    %   POINTS has rows [x1, y1, x2, y2] in points from the lower left of the page, with y up and
    %   the low corner first.
    %
    %   See also twinbench.tables.write_icdar13.

    narginchk(3, 3);
    points_per_inch = 72;
    dpi = positive(dpi, 'dpi');
    image_height = positive(image_height, 'image_height');
    wanted = 'give rows of finite numbers [x1, y1, x2, y2]';
    boxes = twinbench.scorers.icdar13.memory.number_rows(boxes, 4, 'boxes', wanted);
    boxes(:, [2, 4]) = image_height - boxes(:, [2, 4]);
    points = twinbench.scorers.icdar13.layout.ordered_corners(boxes * points_per_inch / dpi);
end

function value = positive(value, name)
    if ~(isnumeric(value) && isscalar(value) && isreal(value) && value > 0 && value < Inf)
        error('twinbench:icdar13:content', '%s must be a number above 0, not %s.', ...
              name, twinbench.core.values.describe(value));
    end
    value = double(value);
end
