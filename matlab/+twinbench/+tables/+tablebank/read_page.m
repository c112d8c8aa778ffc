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
