function total = store_checksum(bytes, total)
    %STORE_CHECKSUM A position-weighted sum of the 32-bit words in BYTES, modulo a prime.
    %   TOTAL continues the sum of earlier bytes, which must have filled whole blocks of 256 KiB.
    %   Every step is exact in doubles. It finds edits and damage; it is no defence against forgery.

    persistent weights
    if isempty(weights)
        % Distinct primes keep two edits from cancelling.
        weights = primes(2^13);
        weights = reshape(weights(end - 511:end), 256, 2)';
    end
    if nargin < 2
        total = 0;
    end
    prime = 4294967291;
    words = typecast([bytes(:); zeros(mod(-numel(bytes), 2^18), 1, 'uint8')], 'uint32');
    sums = remainder(weights(1, :) * double(reshape(words, 256, [])), prime);
    for block = remainder(weights(2, :) * reshape(sums, 256, []), prime)
        total = remainder(total * 1000003 + block, prime);
    end
end

function values = remainder(values, prime)
    % MOD of large doubles takes a near multiple for an exact one.
    values = double(mod(uint64(values), uint64(prime)));
end
