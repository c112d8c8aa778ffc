function bytes = decode(bytes, source)
    %DECODE An XML file as UTF-8 with LF line ends, holding only characters that XML allows.
    %   The byte-order mark comes first: editors change the encoding and leave the declaration.

    input = struct('bytes', bytes, 'source', source);
    mark = double([bytes(1:min(3, end)), 1, 1, 1]);
    if all(mark(1:3) == [239 187 191])
        bytes = bytes(4:end);
    elseif all(mark(1:2) == [255 254]) || all(mark(1:2) == [60 0])
        bytes = convert(input, bytes(1 + 2 * (mark(1) == 255):end), 'UTF-16LE');
    elseif all(mark(1:2) == [254 255]) || all(mark(1:2) == [0 60])
        bytes = convert(input, bytes(1 + 2 * (mark(1) == 254):end), 'UTF-16BE');
    else
        declared = regexp(char(min(bytes(1:min(200, end)), 127)), ...
                          '^<\?xml[^>]*?\sencoding\s*=\s*["'']([^"''>]+)["'']', 'tokens', 'once');
        if ~isempty(declared) && ~any(strcmpi(declared{1}, {'UTF-8', 'UTF8'}))
            if any(strncmpi(declared{1}, {'UTF', 'UCS'}, 3))
                twinbench.tables.internal.xml.refuse(input, 1, ...
                                                     ['it cannot be read as ', upper(declared{1})]);
            end
            bytes = convert(input, bytes, upper(declared{1}));
        end
    end

    returns = bytes == uint8(13);
    if any(returns)
        before_newline = returns & [bytes(2:end) == uint8(10), false];
        bytes(returns) = 10;
        bytes = bytes(~before_newline);
    end
    input.bytes = bytes;
    controls = find(bytes < uint8(32));
    controls = controls(bytes(controls) ~= 9 & bytes(controls) ~= 10);
    twinbench.tables.internal.xml.refuse(input, controls, 'it holds a control character');
    if any(bytes > uint8(127))
        twinbench.tables.internal.xml.refuse(input, not_utf8(bytes), 'the text is not UTF-8');
    end
end

function utf8 = convert(input, bytes, encoding)
    % The converter replaces damage without a word, so the way back must give the same bytes.
    try
        text = native2unicode(bytes, encoding);
        sound = isequal(reshape(unicode2native(text, encoding), 1, []), bytes);
    catch
        sound = false;
    end
    twinbench.tables.internal.xml.refuse(input, find(~sound), ['it cannot be read as ', encoding]);
    utf8 = twinbench.internal.to_utf8(text);
end

function places = not_utf8(bytes)
    bytes = [bytes, zeros(1, 3, 'uint8')];
    leads = find(bytes >= uint8(192));
    [a, b, c] = deal(bytes(leads), bytes(leads + 1), bytes(leads + 2));
    follows = [leads + 1, leads(a >= 224) + 2, leads(a >= 240) + 3];
    expected = false(size(bytes));
    expected(follows) = true;
    % Overlong forms, surrogates, code points past U+10FFFF, and U+FFFE and U+FFFF.
    barred = a < 194 | a > 244 | (a == 224 & b < 160) | (a == 240 & b < 144) | ...
        (a == 237 & b >= 160) | (a == 244 & b >= 144) | (a == 239 & b == 191 & c >= 190);
    places = [leads(barred), find(expected ~= (bytes >= uint8(128) & bytes < uint8(192)))];
end
