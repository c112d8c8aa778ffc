classdef images
    %IMAGES The one way in for images.

    methods (Static)

        function [pixels, palette] = read_image(path)
            %READ_IMAGE An image's stored values, without its transparency; four planes mean CMYK.
            %   Its size is checked from the header, before decoding. The errors are twinbench:file:image
            %   for a missing or damaged file, twinbench:limit:image, and twinbench:file:cmyk for a sound
            %   one that MATLAB cannot decode. In Octave, a pure black and white image is logical.

            most = twinbench.core.catalog.limit('image_pixels');
            try
                % IMREAD alone would go on to search the load path, or take the name for an address.
                assert(isfile(path));
                [extent, head] = stated_size(path, most);
                fits = prod(extent) <= most;
                if fits
                    [pixels, palette] = decoded(path, head, extent);
                end
            catch failure
                % These do not mean that the image is damaged.
                if any(strcmp(failure.identifier, {'twinbench:file:cmyk', 'twinbench:file:write'}))
                    rethrow(failure);
                end
                error('twinbench:file:image', ...
                      ['Cannot read %s as an image: it is missing, damaged or in a rare format. Check ', ...
                       'the path, or save it as PNG.'], path);
            end
            if ~fits
                error('twinbench:limit:image', ...
                      '%s has over %d pixels, which is the limit. Use a smaller image.', path, most);
            end
        end

    end
end

function [pixels, palette] = decoded(path, head, extent)
    if twinbench.core.interpreter.is_octave()
        [pixels, palette] = twinbench.formats.magick.decode(path, head, extent);
    else
        [pixels, palette] = with_imread(path, head);
    end
end

function [pixels, palette] = with_imread(path, head)
    lastwarn('');
    try
        if head(1) == 137
            % Unless it is asked for the alpha, IMREAD lays a PNG's transparent pixels on black.
            [pixels, palette, ~] = imread(path);
        else
            [pixels, palette] = imread(path);
        end
    catch failure
        if head(1) == 255 && is_cmyk(path)
            error('twinbench:file:cmyk', ...
                  'MATLAB cannot read %s, a JPEG in CMYK colours. Save it as grey or RGB.', path);
        end
        rethrow(failure);
    end
    % A cut-off JPEG gives only a warning, and wrong pixels.
    assert(isempty(regexp(lastwarn(), 'IDAT:|Premature end of JPEG', 'once')));
    % A TIFF's alpha comes as one more plane.
    if size(pixels, 3) == 2
        pixels = pixels(:, :, 1, :);
    elseif size(pixels, 3) > 3
        pixels = pixels(:, :, 1:3 + is_cmyk(path), :);
    end
end

function answer = is_cmyk(path)
    header = imfinfo(path);
    answer = strcmpi(header(1).ColorType, 'CMYK');
end

function [extent, head] = stated_size(path, most)
    % The rows and columns. A damaged PNG raises an error; past MOST pixels, only its header counts.
    file = fopen(path, 'r');
    closer = onCleanup(@() fclose(file));
    head = fread(file, [1, 33], '*uint8');
    assert(is_known_format(head));
    if numel(head) == 33 && all(head([1:4, 13:16]) == uint8([char(137), 'PNGIHDR']))
        extent = 256.^(3:-1:0) * double([head(21:24); head(17:20)])';
        % Octave ignores a PNG's checksums.
        if prod(extent) > most
            assert(chunks_are_sound(head, 'IHDR'));
        else
            assert(chunks_are_sound([head, fread(file, Inf, '*uint8')'], 'IEND'));
        end
    elseif twinbench.core.interpreter.is_octave()
        extent = twinbench.formats.magick.stated_size(path);
    else
        header = imfinfo(path);
        extent = [header(1).Height, header(1).Width];
    end
end

function answer = is_known_format(head)
    % PNG, JPEG, TIFF, BMP, GIF, WebP or PPM, as in Python. Octave would open many more.
    text = char(min(max(head, 1), 127));
    answer = isequal(head(1:3), [255, 216, 255]) || ...
        ~isempty(regexp(text, '^(.PNG|II[*+]|MM.[*+]|BM|GIF8|RIFF....WEBP|P[1-6]\s)', 'once'));
end

function sound = chunks_are_sound(bytes, last)
    % Whether a PNG's chunks match their CRCs, up to the one named LAST. A cut raises an error.
    % With the CRC's two inversions undone, a sound chunk and its CRC leave no remainder. Nor do
    % many in a row, so one division checks them all.
    pieces = {};
    at = 9;
    name = '';
    while ~strcmp(name, last)
        next = at + 12 + double(bytes(at:at + 3)) * 256.^(3:-1:0)';
        crc = bytes(next - 1:-1:next - 4);
        name = char(bytes(at + 4:at + 7));
        % Pillow ignores the CRC of IEND, which holds no data.
        if ~strcmp(name, 'IEND')
            pieces{end + 1} = [255 - uint8(name), bytes(at + 8:next - 5), 255 - crc]; %#ok<AGROW>
        end
        at = next;
    end
    sound = ~any(twinbench.formats.checksums.crc_remainder([pieces{:}]));
end
