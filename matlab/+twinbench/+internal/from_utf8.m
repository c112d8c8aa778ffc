function text = from_utf8(bytes)
    %FROM_UTF8 A char row from UTF-8 bytes; the inverse of TO_UTF8.

    text = reshape(char(bytes), 1, []);
    if ~twinbench.internal.is_octave() && any(bytes > 127)
        text = native2unicode(reshape(bytes, 1, []), 'UTF-8');
    end
end
