function keys = name_keys(bytes, first, last)
    %NAME_KEYS A number for each name BYTES(FIRST:LAST), so that names compare as numbers.
    %   It is a sum of the bytes with unrelated 37-bit weights, exact up to 256 bytes.

    persistent weights
    if isempty(weights)
        weights = floor(mod(sqrt(primes(1620)'), 1) * 2^37);
    end
    [name, place] = twinbench.internal.expand(first, last - first + 1);
    terms = weights(mod(place - first(name, 1), 256) + 1) .* reshape(double(bytes(place)), [], 1);
    keys = twinbench.internal.sum_by(name, terms, numel(first));
end
