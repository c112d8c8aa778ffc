classdef lines
    %LINES Ruled lines: finding them in page images.

    methods (Static)

        function find_lines = finder(folder, names, threads)
            %FINDER The function that finds lines in the pages with these file NAMES.
            %   FIND_LINES(PAGES, HOUGH) takes the rows of some pages, and whether to use the Hough
            %   transform. It gives their lines as JOINED does, and their sizes as FIND_IN_FILES does.
            find_lines = @(pages, hough) find_in_pages(folder, names, threads, pages, hough);
        end

        function lines = joined(pages, found)
            %JOINED Join what was FOUND on each page, a cell in which [] marks an unreadable image.
            %   LINES.horizontal and LINES.vertical have rows (page, x1, y1, x2, y2), and LINES.unreadable
            %   lists the pages whose image could not be read.
            is_read = ~cellfun('isempty', found);
            both = vertcat(cell(0, 2), found{is_read});
            lines.horizontal = segments(pages(is_read, 1), both(:, 1));
            lines.vertical = segments(pages(is_read, 1), both(:, 2));
            lines.unreadable = pages(~is_read, 1);
        end

        function [found, sizes] = find_in_files(paths, hough, ~)
            %FIND_IN_FILES A cell with the lines of each image file, or [] where it cannot be read.
            %   SIZES has a row (width, height) for each, or NaN.
            if hough
                twinbench.scorers.tablebank.lines.require_opencv();
            end
            found = cell(numel(paths), 1);
            sizes = NaN(numel(paths), 2);
            advance = twinbench.core.progress.start('Finding lines', numel(paths));
            for k = 1:numel(paths)
                pixels = twinbench.scorers.tablebank.lines.read_page(paths{k});
                if ~isempty(pixels)
                    found{k} = run_lines(pixels);
                    sizes(k, :) = [size(pixels, 2), size(pixels, 1)];
                end
                advance(1);
            end
        end

        function found = find_in_pixels(pixels, hough)
            %FIND_IN_PIXELS The lines of a grey or RGB page, which are its runs of dark pixels.
            %   FOUND is {horizontal, vertical}, each with rows (x1, y1, x2, y2) from 0.
            if hough
                twinbench.scorers.tablebank.lines.require_opencv();
            end
            found = run_lines(pixels);
        end

        function path = image_folder(path)
            %IMAGE_FOLDER The folder of page images, which must exist.
            if ~isfolder(path)
                error('twinbench:file:missing', 'There is no folder %s. Check images_dir.', path);
            end
        end

        function path = image_path(folder, name)
            %IMAGE_PATH Where the page NAME lies, or ''. As in Python, an absolute name stands by itself.
            if any(name(1) == '/\') || strncmp(name(2:end), ':', 1)
                folder = '';
            end
            path = twinbench.formats.files.find_file(folder, name);
        end

        function pixels = read_page(path)
            %READ_PAGE A page as uint8 grey or RGB values, or [] if it cannot be read.
            pixels = [];
            try
                [pixels, palette] = twinbench.formats.images.read_image(path);
            catch failure
                % An image past the size limit stops the run, where a damaged one only costs its page.
                if ~strcmp(failure.identifier, 'twinbench:file:image')
                    rethrow(failure);
                end
                return
            end
            pixels = pixels(:, :, :, 1);
            if ~isempty(palette) && ismatrix(pixels)
                colours = uint8(255 * palette);
                if islogical(pixels) && size(colours, 1) > 2 && any(pixels(:))
                    colours(2, :) = other_colour(colours, path);
                end
                pixels = reshape(colours(double(pixels) + 1, :), [size(pixels), 3]);
            elseif islogical(pixels)
                pixels = 255 * uint8(pixels);
            elseif isa(pixels, 'uint16')
                pixels = uint8(bitshift(pixels, -8));
            elseif isfloat(pixels)
                pixels = uint8(floor(pixels));
            elseif ~isa(pixels, 'uint8')
                pixels = uint8(mod(floor(double(pixels) / 256), 256));
            end
            if size(pixels, 3) == 4
                blank = 255 - double(pixels);
                pixels = uint8(blank(:, :, 1:3) .* blank(:, :, 4) / 255);
            end
        end

        function require_opencv()
            %REQUIRE_OPENCV Say how to do without OpenCV, which MATLAB never has.
            error('twinbench:tablebank:hough', ...
                  ['The published protocol finds lines with OpenCV, which MATLAB cannot mirror. ', ...
                   'Write them with `twinbench tables lines` and give that lines_file, use ', ...
                   'strict, or set line_correction to false.']);
        end

    end
end

function [lines, sizes] = find_in_pages(folder, names, threads, pages, hough)
    paths = cellfun(@(name) twinbench.scorers.tablebank.lines.image_path(folder, name), names(pages), ...
                    'UniformOutput', false);
    [found, sizes] = twinbench.scorers.tablebank.lines.find_in_files(paths, hough, threads);
    lines = twinbench.scorers.tablebank.lines.joined(pages, found);
end

function found = segments(pages, ends)
    counts = cellfun('size', ends, 1);
    found = [pages(twinbench.core.groups.expand(counts, counts), 1), vertcat(zeros(0, 4), ends{:})];
end

function colour = other_colour(colours, path)
    % If a page has only pure colours, Octave tells only whether each index is 0. The others can
    % stand in for each other when they are all dark or all light (white or yellow).
    others = colours(all(colours == 0 | colours == 255, 2) & any(colours ~= colours(1, :), 2), :);
    if numel(unique(all(others(:, 1:2) == 255, 2))) > 1
        error('twinbench:tablebank:images', ...
              'Octave cannot read the palette of %s. Save it as a grey or RGB image.', path);
    end
    others = [others; colours(1, :)];
    colour = others(1, :);
end

function found = run_lines(pixels)
    % Each long run of dark pixels is a line. The naive twin is runs in tests/naive/tablebank.py.
    dark_below = 200;
    if size(pixels, 3) == 3
        grey = single(reshape(pixels, [], 3)) * [299; 587; 114] + 500;
        dark = reshape(grey < 1000 * dark_below, size(pixels, 1), []);
    else
        dark = pixels < uint8(dark_below);
    end
    turned = runs_in_columns(dark');
    found = {turned(:, [2, 1, 4, 3]), runs_in_columns(dark)};
end

function ends = runs_in_columns(dark)
    shortest_run = 30;
    margin = false(1, size(dark, 2));
    flat = reshape([margin; dark; margin], [], 1);
    changes = reshape(find(flat(2:end) ~= flat(1:end - 1)) - 1, 2, [])';
    changes = changes(changes(:, 2) - changes(:, 1) >= shortest_run, :);
    height = size(dark, 1) + 2;
    column = floor(changes(:, 1) / height);
    ends = [column, changes(:, 1) - column * height, column, changes(:, 2) - column * height - 1];
end
