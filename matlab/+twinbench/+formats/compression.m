classdef compression
    %COMPRESSION Undo gzip, within the limit on how far a file may expand.

    methods (Static)

        function answer = is_gzip(bytes)
            %IS_GZIP True if BYTES start as gzip does.

            answer = numel(bytes) > 1 && bytes(1) == 31 && bytes(2) == 139;
        end

        function inflated = inflate_gzip(bytes, source, limit)
            %INFLATE_GZIP The content of gzip BYTES as a uint8 row, with no Java and no shell.
            %   SOURCE names the file in errors: twinbench:archive:damaged if it is cut short or fails its
            %   checksum, and twinbench:archive:size if the content is over LIMIT bytes (default 2^32).

            if nargin < 3
                limit = 2^32;
            end
            bytes = reshape(bytes, 1, []);
            if twinbench.core.interpreter.is_octave()
                [inflated, sound] = with_zlib(bytes, limit);
            else
                [inflated, sound] = twinbench.formats.compression.inflate_plain(bytes, limit);
            end
            if numel(inflated) > limit
                error('twinbench:archive:size', '%s holds over %d MiB, the limit. Unpack it first.', ...
                      source, floor(limit / 2^20));
            elseif ~sound
                error('twinbench:archive:damaged', ...
                      '%s is compressed, but cut short or damaged. Copy it again.', source);
            end
        end

        function most = most_unpacked(packed)
            %MOST_UNPACKED How many bytes compressed data of PACKED bytes may expand to.

            most = max(twinbench.core.catalog.limit('small_unpacked_bytes'), ...
                       twinbench.core.catalog.limit('expansion_ratio') * packed);
        end

        function [out, sound] = inflate_plain(bytes, limit)
            %INFLATE_PLAIN Decode gzip (RFC 1951 and 1952) in plain MATLAB, whose GUNZIP needs Java.
            %   It stops once OUT is longer than LIMIT. SOUND is false for damage. Its loops rely on
            %   MATLAB's compiler, so INFLATE_GZIP uses zlib in Octave.

            out = zeros(1, 0, 'uint8');
            pieces = {out};
            total = 0;
            sound = true;
            next = 1;
            filled = max([1, find(bytes, 1, 'last')]);
            % Zeros after the data let a read of three bytes run past the end.
            padded = [bytes, zeros(1, 4, 'uint8')];
            try
                while sound && next <= filled && total <= limit
                    [piece, next] = inflate(padded, after_header(padded, next), limit - total);
                    pieces{end + 1} = piece; %#ok<AGROW>
                    total = total + numel(piece);
                    sound = total <= limit && ...
                        isequal(256.^(0:3) * reshape(double(bytes(next:next + 7)), 4, 2), ...
                                [crc32(piece), mod(numel(piece), 2^32)]);
                    next = next + 8;
                end
            catch failure
                % Damage shows as an index past the end of the data or of a table.
                if any(strcmp(failure.identifier, {'MATLAB:nomem', 'Octave:out-of-memory'}))
                    rethrow(failure);
                end
                sound = false;
            end
            out = [pieces{:}];
        end

    end
end

function [inflated, sound] = with_zlib(bytes, limit)
    % Octave can stop in a damaged stream without a word. So a last member is added, holding
    % 'twinbench', which comes out only if all before it passed their checksums.
    mark = uint8('twinbench');
    member = [31 139 8 0 0 0 0 0 0 255, 1 9 0 246 255, mark, 218 109 249 97, 9 0 0 0];
    inflated = zeros(1, 0, 'uint8');
    sound = false;
    if numel(bytes) < 18 || ~twinbench.formats.compression.is_gzip(bytes)
        return
    end
    % Some writers pad with zeros, and up to nine more may be the stream's own.
    filled = find(bytes, 1, 'last');
    for last = [numel(bytes), filled:min(filled + 9, numel(bytes) - 1)]
        inflated = read_compressed([bytes(1:last), member], limit + numel(mark));
        sound = numel(inflated) >= numel(mark) && isequal(inflated(end - 8:end), mark);
        if sound
            inflated = inflated(1:end - numel(mark));
        end
        if sound || numel(inflated) > limit
            return
        end
    end
end

function inflated = read_compressed(bytes, limit)
    path = [tempname(), '.gz'];
    twinbench.formats.output.write_whole(path, bytes);
    remover = onCleanup(@() delete(path));
    file = fopen(path, 'rbz');
    closer = onCleanup(@() fclose(file));
    pieces = {zeros(0, 1, 'uint8')};
    piece_size = 2^22;
    while (numel(pieces) - 1) * piece_size <= limit
        try
            pieces{end + 1} = fread(file, piece_size, '*uint8'); %#ok<AGROW>
        catch
            % Octave takes zlib's error code for a count, and fails to allocate so much.
            break
        end
        if numel(pieces{end}) < piece_size
            break
        end
    end
    inflated = reshape(vertcat(pieces{:}), 1, []);
end

function next = after_header(bytes, next)
    assert(isequal(bytes(next:next + 2), uint8([31 139 8])));
    flags = double(bitget(bytes(next + 3), 1:5));
    next = next + 10;
    if flags(3)
        next = next + 2 + double(bytes(next)) + 256 * double(bytes(next + 1));
    end
    for field = 1:flags(4) + flags(5)
        while bytes(next) ~= 0
            next = next + 1;
        end
        next = next + 1;
    end
    next = next + 2 * flags(2);
end

function [out, next] = inflate(bytes, next, limit)
    length_bits = [0 0 0 0, repelem(0:5, 4), 0];
    length_base = [3 + cumsum([0, 2.^length_bits(1:27)]), 258];
    distance_bits = [0 0, repelem(0:13, 2)];
    distance_base = 1 + cumsum([0, 2.^distance_bits(1:29)]);
    out = zeros(1, 1024, 'uint8');
    n = 0;
    bit = 8 * (next - 1);
    final = false;
    while ~final && n <= limit
        [final, bit] = take_bits(bytes, bit, 1);
        [kind, bit] = take_bits(bytes, bit, 2);
        if kind == 0
            [count, bit] = take_bits(bytes, 8 * ceil(bit / 8), 16);
            [complement, bit] = take_bits(bytes, bit, 16);
            assert(count + complement == 65535);
            out(end + 1:2^nextpow2(n + count)) = 0;
            out(n + (1:count)) = bytes(bit / 8 + (1:count));
            n = n + count;
            bit = bit + 8 * count;
            continue
        end
        [literals, distances, bit] = block_codes(bytes, bit, kind);
        while n <= limit
            if n + 258 > numel(out)
                out(2 * n + 258) = 0;
            end
            [symbol, bit] = take_symbol(bytes, bit, literals);
            if symbol < 256
                n = n + 1;
                out(n) = symbol;
            elseif symbol == 256
                break
            else
                [extra, bit] = take_bits(bytes, bit, length_bits(symbol - 256));
                count = length_base(symbol - 256) + extra;
                [symbol, bit] = take_symbol(bytes, bit, distances);
                [extra, bit] = take_bits(bytes, bit, distance_bits(symbol + 1));
                distance = distance_base(symbol + 1) + extra;
                out(n + (1:count)) = out(n - distance + 1 + mod(0:count - 1, distance));
                n = n + count;
            end
        end
    end
    out = out(1:n);
    next = ceil(bit / 8) + 1;
end

function [literals, distances, bit] = block_codes(bytes, bit, kind)
    assert(kind < 3);
    literal_count = 288;
    widths = repelem([8 9 7 8 5], [144 112 24 8 32]);
    if kind == 2
        [header, bit] = take_bits(bytes, bit, 14);
        literal_count = 257 + mod(header, 32);
        order = 1 + [16 17 18 0 8 7 9 6 10 5 11 4 12 3 13 2 14 1 15];
        code_widths = zeros(1, 19);
        for k = 1:4 + floor(header / 1024)
            [code_widths(order(k)), bit] = take_bits(bytes, bit, 3);
        end
        code = look_up_table(code_widths);
        widths = zeros(1, 0);
        repeats = [2 3; 3 3; 7 11];
        while numel(widths) < literal_count + 1 + mod(floor(header / 32), 32)
            [width, bit] = take_symbol(bytes, bit, code);
            count = 1;
            if width > 15
                [count, bit] = take_bits(bytes, bit, repeats(width - 15, 1));
                count = count + repeats(width - 15, 2);
                if width == 16
                    width = widths(end);
                else
                    width = 0;
                end
            end
            widths(end + (1:count)) = width;
        end
    end
    literals = look_up_table(widths(1:literal_count));
    distances = look_up_table(widths(literal_count + 1:end));
end

function code = look_up_table(widths)
    % The symbol and its width for each value of the next bits. Canonical codes fill the table
    % in order when it is read with its bits reversed. An unused code has no width.
    code.bits = max([widths, 1]);
    used = find(widths);
    [~, order] = sort(widths(used));
    used = used(order);
    entry = twinbench.core.groups.expand(used, 2.^(code.bits - widths(used)));
    reversed = 0;
    for k = 1:code.bits
        reversed = [2 * reversed, 2 * reversed + 1];
    end
    code.symbol = nan(1, 2^code.bits);
    code.width = code.symbol;
    code.symbol(reversed(1:numel(entry)) + 1) = used(entry) - 1;
    code.width(reversed(1:numel(entry)) + 1) = widths(used(entry));
end

function [symbol, bit] = take_symbol(bytes, bit, code)
    entry = take_bits(bytes, bit, code.bits) + 1;
    symbol = code.symbol(entry);
    bit = bit + code.width(entry);
end

function [value, bit] = take_bits(bytes, bit, count)
    at = floor(bit / 8);
    window = double(bytes(at + 1)) + 256 * double(bytes(at + 2)) + 65536 * double(bytes(at + 3));
    value = mod(floor(window / 2^(bit - 8 * at)), 2^count);
    bit = bit + count;
end

function crc = crc32(bytes)
    steps = 0:255;
    for k = 1:8
        steps = bitxor(floor(steps / 2), 3988292384 * mod(steps, 2));
    end
    crc = 4294967295;
    for k = 1:numel(bytes)
        crc = bitxor(floor(crc / 256), steps(bitxor(mod(crc, 256), double(bytes(k))) + 1));
    end
    crc = 4294967295 - crc;
end
