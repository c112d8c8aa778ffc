function texts = normal_texts(texts, ignore_chars)
    %NORMAL_TEXTS Cell texts as they are compared: without blanks, and in upper case.

    if isempty(texts)
        return
    end
    text = twinbench.tables.icdar13.without_blanks(texts);
    points = double(typecast(unicode2native(text, 'UTF-32LE'), 'uint32'));
    points = reshape(points, 1, []);
    other = ~ismember(points, double(['A':'Z', 'a':'z', '0':'9', '_', newline]));
    if ignore_chars == 1
        points(other) = double('_');
    elseif ignore_chars == 2
        points = points(~other);
    end
    points = twinbench.tables.icdar13.upper_case(points);
    text = native2unicode(typecast(uint32(points), 'uint8'), 'UTF-32LE');
    texts = twinbench.tables.icdar13.split_lines(reshape(text, 1, []));
end
