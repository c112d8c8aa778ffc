function bytes = to_utf8(text)
    %TO_UTF8 Text as a uint8 row of UTF-8. Octave's chars are bytes; MATLAB's are UTF-16 units.

    bytes = reshape(uint8(text), 1, []);
    if any(bytes > 127) && ~twinbench.internal.is_octave()
        bytes = unicode2native(reshape(text, 1, []), 'UTF-8');
    end
end
