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
                extent = stated_size(path, most);
                fits = prod(extent) <= most;
                if fits
                    lastwarn('');
                    [pixels, palette] = decoded(path, extent);
                    % Octave only warns of bad PNG pixels or a cut-off JPEG, and gives wrong pixels.
                    assert(isempty(regexp(lastwarn(), 'IDAT:|Premature end of JPEG', 'once')));
                end
            catch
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

function [pixels, palette] = decoded(path, extent)
    if twinbench.core.interpreter.is_octave()
        % This is how Octave's IMREAD ends, after a search and a second look at the header.
        options = struct('index', 1, 'region', {{1:extent(1), 1:extent(2)}});
        path = feval('make_absolute_filename', feval('tilde_expand', path));
        [pixels, palette] = feval('__magick_read__', path, options);
    else
        [pixels, palette] = imread(path);
    end
end

function extent = stated_size(path, most)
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
        % Octave's IMFINFO decodes the whole image; this is how its IMREAD reads the header.
        header = feval('__magick_ping__', path, 1);
        extent = [header.('rows'), header.('columns')];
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
    % Leading zeros change no remainder, and words are quicker to work on than bytes.
    words = typecast([zeros(1, mod(-sum(cellfun('length', pieces)), 8), 'uint8'), pieces{:}], 'uint64');
    sound = ~any(crc_remainder(shortened(typecast(shortened(words), 'uint8'))));
end

function words = shortened(words)
    % At most 512 words with the same remainder, since a loop over bytes is too slow in Octave.
    % CRC-32's polynomial divides x^300 + x^155 + x^117 + x^89 + 1, and so also its square, and so on.
    % Leading words can thus be dropped once they are added 145, 183, 211 and 300 units further on,
    % where a unit is any power of two.
    while numel(words) > 512
        unit = 2^floor(log2(numel(words) / 350));
        count = min(145 * unit, numel(words) - 300 * unit);
        leading = words(1:count);
        for at = [145, 183, 211, 300] * unit
            span = at + 1:at + count;
            words(span) = bitxor(words(span), leading);
        end
        words = words(count + 1:end);
    end
end

function bits = crc_remainder(bytes)
    % The 32 bits that dividing up to 512 bytes by CRC-32's polynomial leaves.
    persistent of_bit % A column for each bit of the data: the remainder of that bit alone.
    if isempty(of_bit)
        times_x = [[zeros(1, 31); eye(31)], bitget(hex2dec('04C11DB7'), 1:32)'];
        of_bit = eye(32, 1);
        for k = 1:12
            of_bit = [mod(times_x * of_bit, 2), of_bit];
            times_x = mod(times_x^2, 2);
        end
    end
    is_set = mod(floor(double(bytes) ./ 2.^(0:7)'), 2);
    % A matrix product would wake the BLAS threads, which then take time from the renderer's.
    bits = mod(sum(of_bit(:, 2^12 - numel(is_set) + find(is_set)), 2), 2);
end
