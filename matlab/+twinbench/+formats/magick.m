classdef magick
    %MAGICK Images in Octave, which decodes them with GraphicsMagick.
    %   That library rounds each value to 16 bits, or in conda-forge's build to 8, which ruins a depth
    %   image. So a deep grey image is handed to it relabelled as one of bytes, which it only unpacks.
    %   The values are then put together here.

    methods (Static)

        function extent = stated_size(path)
            %STATED_SIZE The rows and columns. Octave's IMFINFO would decode the whole image.

            header = call_library('__magick_ping__', path, 1);
            extent = [header.('rows'), header.('columns')];
        end

        function [pixels, palette] = decode(path, head, extent)
            %DECODE An image as MATLAB's IMREAD gives it, from its first 33 bytes and its size.

            persistent cuts_png
            palette = [];
            if is_tiff(head)
                bytes = twinbench.formats.files.read_raw(path);
                tiff = first_directory(bytes);
                if tag_value(tiff, 277, 1) == 1 && tag_value(tiff, 258, 1) >= 16
                    pixels = deep_tiff(bytes, tiff, extent);
                    return
                end
            end
            is_deep_png = numel(head) > 26 && isequal(head([2:4, 25:26]), [uint8('PNG'), 16, 0]);
            % Relabelling takes longer, so it waits until the library has cut one image.
            if ~is_deep_png || isempty(cuts_png)
                [pixels, palette] = read_file(path, extent);
                if ~is_deep_png || isa(pixels, 'uint16')
                    return
                end
            end
            cuts_png = true;
            pixels = twinbench.formats.magick.deep_png(twinbench.formats.files.read_raw(path), extent);
            palette = [];
        end

        function pixels = deep_png(bytes, extent)
            %DEEP_PNG The uint16 values of a sound 16-bit grey PNG, from its bytes.

            % Grey with alpha in 8 bits is filtered and interlaced in just the same way.
            bytes(25:26) = [8, 4];
            crc = twinbench.formats.checksums.crc32(bytes(13:29));
            bytes(30:33) = mod(floor(crc ./ 256.^(3:-1:0)), 256);
            % The chunks before the pixels describe the old form, so they are left out.
            at = 34;
            while ~isequal(bytes(at + 4:at + 7), uint8('IDAT'))
                at = at + 12 + sum(double(bytes(at:at + 3)) .* 256.^(3:-1:0));
            end
            [high, ~, low] = read_relabelled([bytes(1:33), bytes(at:end)], '.png', extent);
            pixels = 256 * uint16(as_bytes(high)) + uint16(as_bytes(low));
        end

    end
end

function varargout = call_library(name, path, argument)
    % These two functions are how Octave's IMREAD ends, after a search and a second look at the header.
    path = twinbench.core.paths.absolute(path);
    before = warning();
    restore = onCleanup(@() warning(before));
    % Octave 7 does not record a warning that is off. The one about 8 bits does not apply to this class.
    warning('on', 'all');
    warning('off', 'Octave:GraphicsMagick-Quantum-Depth');
    lastwarn('');
    [varargout{1:nargout}] = feval(name, path, argument);
    said = lastwarn();
    clear('restore');
    % Octave only warns of bad PNG pixels or a cut-off JPEG, and gives wrong pixels.
    assert(isempty(regexp(said, 'IDAT:|Premature end of JPEG', 'once')));
end

function varargout = read_file(path, extent)
    options = struct('index', 1, 'region', {{1:extent(1), 1:extent(2)}});
    [varargout{1:nargout}] = call_library('__magick_read__', path, options);
end

function varargout = read_relabelled(bytes, extension, extent)
    path = [tempname(), extension];
    twinbench.formats.output.write_whole(path, bytes);
    remover = onCleanup(@() twinbench.formats.output.remove_file(path));
    [varargout{1:nargout}] = read_file(path, extent);
end

function values = as_bytes(values)
    % An image that has only 0 and 255 arrives as logical.
    if islogical(values)
        values = 255 * uint8(values);
    end
end

function answer = is_tiff(head)
    answer = any(strcmp(char(head(1:2)), {'II', 'MM'}));
end

function tiff = first_directory(bytes)
    % The first image's entries, a column of bytes each. BigTIFF's counts and offsets are wider.
    tiff.is_big_endian = bytes(1) == uint8('M');
    is_wide = as_number(bytes(3:4)', tiff) == 43;
    tiff.word = 4 + 4 * is_wide;
    tiff.count_bytes = 2 + 6 * is_wide;
    tiff.start = as_number(bytes(tiff.word + (1:tiff.word))', tiff);
    count = as_number(bytes(tiff.start + (1:tiff.count_bytes))', tiff);
    entry_bytes = 4 + 2 * tiff.word;
    assert(count * entry_bytes < numel(bytes));
    tiff.entries = reshape(bytes(tiff.start + tiff.count_bytes + (1:count * entry_bytes)), entry_bytes, []);
    tiff.tags = as_number(tiff.entries(1:2, :), tiff);
end

function value = tag_value(tiff, tag, value)
    % The one number that a tag holds, or VALUE where it is absent.
    entry = tiff.entries(:, find(tiff.tags == tag, 1));
    if ~isempty(entry)
        kind = as_number(entry(3:4), tiff);
        width = [1, 2, 4, 8];
        value = as_number(entry(4 + tiff.word + (1:width(kind == [1, 3, 4, 16]))), tiff);
    end
end

function pixels = deep_tiff(bytes, tiff, extent)
    bits = tag_value(tiff, 258, 1);
    kinds = {'uint16', 'int16', ''; 'uint32', 'int32', 'single'};
    kind = kinds{bits == [16, 32], tag_value(tiff, 339, 1)};
    depth = bits / 8;
    % A row of a tile, or else of the image, is packed by itself. The last tile is padded.
    run = tag_value(tiff, 322, extent(2));
    padded = run * ceil(extent(2) / run);
    assert(padded * extent(1) <= 2 * twinbench.core.catalog.limit('image_pixels'));
    bytes = relabelled_tiff(bytes, tiff, padded * depth, run * depth);
    data = as_bytes(read_relabelled(bytes, '.tif', [extent(1), padded * depth]))';

    % Plain and PackBits data have no predictor. Number 2 stores the steps between values, and 3 those
    % between bytes, with all the highest bytes of a run first.
    predictor = tag_value(tiff, 317, 1) * ~any(tag_value(tiff, 259, 1) == [1, 32773]);
    if predictor == 3
        data = uint8(mod(cumsum(double(reshape(data, run * depth, [])), 1), 256));
        data = permute(reshape(data, run, depth, []), [2, 1, 3]);
        tiff.is_big_endian = true;
    end
    values = reshape(as_number(reshape(data, depth, []), tiff), run, []);
    if predictor == 2
        values = mod(cumsum(values, 1), 2^bits);
    end
    pixels = reshape(typecast(cast(values(:), sprintf('uint%d', bits)), kind), padded, [])';
    pixels = pixels(:, 1:extent(2));
end

function bytes = relabelled_tiff(bytes, tiff, width, tile_width)
    % The same data under a new directory, which calls it 8-bit grey. These tags say where it lies.
    is_kept = ismember(tiff.tags, [257, 259, 266, 273, 278, 279, 323, 324, 325]);
    % The width, the bits, that 0 is black, and the width of a tile.
    added = [256, 258, 262, 322; width, 8, 1, tile_width];
    added = added(:, ismember(added(1, :), tiff.tags));
    one = ones(1, size(added, 2));
    entries = [as_field(added(1, :), 2, tiff); as_field(4 * one, 2, tiff); as_field(one, tiff.word, tiff)
               as_field(added(2, :), 4, tiff); zeros(tiff.word - 4, numel(one), 'uint8')];
    entries = [entries, tiff.entries(:, is_kept)];
    [~, order] = sort([added(1, :), tiff.tags(is_kept)]);
    directory = [as_field(numel(order), tiff.count_bytes, tiff)', reshape(entries(:, order), 1, []), ...
                 zeros(1, tiff.word, 'uint8')];
    % It takes the old one's place. At the end of a cut-off file it would be read as pixels.
    bytes(tiff.start + (1:numel(directory))) = directory;
end

function values = as_number(bytes, tiff)
    % One number for each column.
    values = sum(double(bytes) .* place_values(size(bytes, 1), tiff), 1);
end

function bytes = as_field(values, count, tiff)
    % A column of COUNT bytes for each number.
    bytes = uint8(mod(floor(values ./ place_values(count, tiff)), 256));
end

function values = place_values(count, tiff)
    values = 256.^(0:count - 1)';
    if tiff.is_big_endian
        values = flipud(values);
    end
end
