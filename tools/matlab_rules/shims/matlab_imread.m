function [pixels, palette, alpha] = matlab_imread(path)
    %MATLAB_IMREAD A CMYK JPEG is refused, and a TIFF's alpha is one more plane.
    %   A PNG is laid on black, unless its alpha is asked for.
    head = twinbench.formats.files.read_raw(path)(1:min(33, end));
    header = matlab_imfinfo(path);
    if head(1) == 255 && strcmp(header.ColorType, 'CMYK')
        error('MATLAB:imagesci:readjpg:cmyk', 'A JPEG in CMYK colours cannot be read.');
    end
    % Octave's IMREAD would cut deep images.
    [pixels, palette] = twinbench.formats.magick.decode(path, head, [header.Height, header.Width]);
    alpha = [];
    if isa(pixels, 'uint8') && isempty(palette) && any(head(1) == [137, double('IM')])
        evalc('[~, ~, alpha] = imread(path);');
        alpha = uint8(alpha) * (1 + 254 * islogical(alpha));
    end
    if ~isempty(alpha) && head(1) ~= 137
        pixels = cat(3, pixels, alpha);
    elseif ~isempty(alpha) && nargout < 3
        pixels = uint8(double(pixels) .* double(alpha) / 255);
    end
end
