classdef checksums
    %CHECKSUMS The CRC-32 of gzip, zip and PNG, with no loop over the bytes.

    methods (Static)

        function crc = crc32(bytes)
            %CRC32 The checksum of a uint8 row, as a double.

            bytes = [bytes, zeros(1, 4, 'uint8')];
            bytes(1:4) = 255 - bytes(1:4);
            crc = sum((1 - twinbench.formats.checksums.crc_remainder(bytes)) .* 2.^(31:-1:0)');
        end

        function bits = crc_remainder(bytes)
            %CRC_REMAINDER The 32 bits that dividing a uint8 row by CRC-32's polynomial leaves.

            % Leading zeros change no remainder, and words are quicker to work on than bytes.
            words = typecast([zeros(1, mod(-numel(bytes), 8), 'uint8'), bytes], 'uint64');
            bits = short_remainder(shortened(typecast(shortened(words), 'uint8')));
        end

    end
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

function bits = short_remainder(bytes)
    % The remainder of up to 512 bytes.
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
