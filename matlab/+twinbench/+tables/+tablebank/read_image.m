function pixels = read_image(path)
    %READ_IMAGE A page as uint8 grey or RGB values, or [] if it cannot be read.

    pixels = [];
    % IMREAD alone would go on to search the load path, or take the name for an address.
    if ~isfile(path)
        return
    end
    try
        [pixels, palette] = imread(path);
    catch
        return
    end
    pixels = pixels(:, :, :, 1);
    if ~isempty(palette) && ismatrix(pixels)
        colours = uint8(255 * palette);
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
