classdef images
    %IMAGES The one way in for images.

    methods (Static)

        function [pixels, palette] = read_image(path)
            %READ_IMAGE An image as IMREAD gives it. Its size is checked from the header, before decoding.
            %   The errors are twinbench:file:image for a missing or damaged file, and
            %   twinbench:limit:image. In Octave, a pure black and white image is logical.

            most = twinbench.core.catalog.limit('image_pixels');
            try
                % IMREAD alone would go on to search the load path, or take the name for an address.
                assert(isfile(path));
                [count, is_png] = pixel_count(path);
                fits = count <= most;
                if fits
                    % Octave ignores a PNG's checksums.
                    assert(~is_png || chunks_are_sound(twinbench.formats.files.read_raw(path), 'IEND'));
                    lastwarn('');
                    [pixels, palette] = imread(path);
                    % Octave only warns of bad PNG pixels or a cut-off JPEG, and gives wrong pixels.
                    assert(isempty(regexp(lastwarn(), 'IDAT:|Premature end of JPEG', 'once')));
                end
            catch
                error('twinbench:file:image', 'Cannot read %s as an image.', path);
            end
            if ~fits
                error('twinbench:limit:image', '%s has over %d pixels, which is the limit.', path, most);
            end
        end

    end
end

function [count, is_png] = pixel_count(path)
    file = fopen(path, 'r');
    head = fread(file, [1, 33], 'uint8');
    fclose(file);
    is_png = numel(head) == 33 && isequal(head([1:4, 13:16]), [137, double('PNGIHDR')]);
    if is_png
        assert(chunks_are_sound(uint8(head), 'IHDR'));
        count = prod(256.^(3:-1:0) * reshape(head(17:24), 4, 2));
    elseif twinbench.core.interpreter.is_octave()
        % Octave's IMFINFO decodes the whole image; this is how its IMREAD reads the header.
        header = feval('__magick_ping__', path, 1);
        count = header.('rows') * header.('columns');
    else
        header = imfinfo(path);
        count = header(1).Width * header(1).Height;
    end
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
    sound = ~any(crc_remainder([pieces{:}]));
end

function bits = crc_remainder(bytes)
    % The 32 bits that CRC-32 leaves when it starts from zero. A loop over single bytes is too slow
    % in Octave, so equal stretches are divided side by side, and their remainders then chained.
    steps = uint32(0:255)';
    for k = 1:8
        steps = bitxor(bitshift(steps, -1), 3988292384 * mod(steps, 2));
    end
    width = ceil(sqrt(numel(bytes)) / 3);
    stretches = reshape([zeros(1, mod(-numel(bytes), width), 'uint8'), bytes], width, [])';
    % Rows of zeros that each start from one bit show what a stretch makes of an earlier remainder.
    state = uint32([2.^(0:31)'; zeros(size(stretches, 1), 1)]);
    stretches = [zeros(32, width, 'uint8'); stretches];
    for k = 1:width
        low = bitand(state, 255);
        state = bitxor((state - low) / 256, steps(bitxor(low, uint32(stretches(:, k))) + 1));
    end
    remainders = mod(floor(double(state)' ./ 2.^(0:31)'), 2);
    carry = remainders(:, 1:32);
    bits = zeros(32, 1);
    for remainder = remainders(:, 33:end)
        bits = mod(carry * bits + remainder, 2);
    end
end
