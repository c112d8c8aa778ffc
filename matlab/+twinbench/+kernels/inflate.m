classdef inflate
    %INFLATE Undo deflate (RFC 1951) in MATLAB, whose own GUNZIP needs Java and cannot stop at a size.

    methods (Static)

        function [out, next] = decode(bytes, first, limit, choice)
            %DECODE The content of the stream that starts at BYTES(FIRST), as a uint8 row.
            %   NEXT is the place after the stream, or 0 if it is damaged. At least two more bytes must
            %   follow it. Decoding stops once OUT is longer than LIMIT. CHOICE is that of the kernel inflate.

            if ~isempty(choice.mex)
                [out, next] = choice.mex(bytes, first, limit);
                return
            end
            try
                [out, next] = portable_decode(bytes, first, limit);
            catch failure
                % Damage shows as an index past the end of the data or of a table.
                if any(strcmp(failure.identifier, {'MATLAB:nomem', 'Octave:out-of-memory'}))
                    rethrow(failure);
                end
                [out, next] = deal(zeros(1, 0, 'uint8'), 0);
            end
        end

    end
end

function [out, next] = portable_decode(bytes, next, limit)
    % Each symbol depends on the last, so this loops, and relies on MATLAB's compiler.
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
