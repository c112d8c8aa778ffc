classdef lines
    %LINES Ruled lines: finding them in page images.

    methods (Static)

        function lines = find_lines(subset, pages)
            %FIND_LINES The lines in the images of PAGES.
            %   LINES.horizontal and LINES.vertical have rows (page, x1, y1, x2, y2), and LINES.unreadable
            %   lists the pages whose image could not be read.

            found = repmat({zeros(0, 5)}, numel(pages), 2);
            readable = false(size(pages));
            for k = 1:numel(pages)
                name = subset.truth.file_name{pages(k)};
                path = twinbench.scorers.tablebank.lines.image_path(subset.images_dir, name);
                pixels = twinbench.scorers.tablebank.lines.read_page(path);
                readable(k) = ~isempty(pixels);
                if readable(k)
                    [horizontal, vertical] = twinbench.scorers.tablebank.lines.run_lines(pixels);
                    found{k, 1} = [repmat(pages(k), size(horizontal, 1), 1), horizontal];
                    found{k, 2} = [repmat(pages(k), size(vertical, 1), 1), vertical];
                end
            end
            lines.horizontal = vertcat(zeros(0, 5), found{:, 1});
            lines.vertical = vertcat(zeros(0, 5), found{:, 2});
            lines.unreadable = pages(~readable, 1);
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
            end
            if size(pixels, 3) == 4
                blank = 255 - double(pixels);
                pixels = uint8(blank(:, :, 1:3) .* blank(:, :, 4) / 255);
            end
        end

        function [horizontal, vertical] = run_lines(pixels)
            %RUN_LINES Each long run of dark pixels in a grey or RGB page, as rows (x1, y1, x2, y2) from 0.

            dark_below = 200;
            if size(pixels, 3) == 3
                grey = single(reshape(pixels, [], 3)) * [299; 587; 114] + 500;
                dark = reshape(grey < 1000 * dark_below, size(pixels, 1), []);
            else
                dark = pixels < uint8(dark_below);
            end
            vertical = runs_in_columns(dark);
            horizontal = runs_in_columns(dark');
            horizontal = horizontal(:, [2, 1, 4, 3]);
        end

        function refuse_hough(quirks)
            %REFUSE_HOUGH Stop if lines must be found as published, which only OpenCV can do.

            if ismember('hough-lines', quirks)
                error('twinbench:tablebank:hough', ...
                      ['The published protocol finds lines with OpenCV, which MATLAB cannot mirror. ', ...
                       'Write them with `twinbench tables lines` and give that lines_file, use ', ...
                       'strict, or set line_correction to false.']);
            end
        end

    end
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
