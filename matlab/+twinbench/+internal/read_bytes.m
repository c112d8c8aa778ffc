function bytes = read_bytes(path)
    %READ_BYTES A text file as a uint8 row of UTF-8 with LF line ends, however it was saved.

    bytes = twinbench.internal.read_raw(path);
    if starts_with(bytes, [239 187 191])
        bytes = bytes(4:end);
    elseif starts_with(bytes, [255 254])
        bytes = from_utf16(bytes(3:end), 'UTF-16LE', path);
    elseif starts_with(bytes, [254 255])
        bytes = from_utf16(bytes(3:end), 'UTF-16BE', path);
    end

    returns = find(bytes == uint8(13));
    if ~isempty(returns)
        inner = returns(returns < numel(bytes));
        before_newline = inner(bytes(inner + 1) == 10);
        bytes(returns) = 10;
        keep = true(size(bytes));
        keep(before_newline) = false;
        bytes = bytes(keep);
    end
end

function found = starts_with(bytes, mark)
    found = numel(bytes) >= numel(mark) && all(bytes(1:numel(mark)) == mark);
end

function utf8 = from_utf16(bytes, encoding, path)
    % The converter replaces damage without a word, so look for unpaired surrogates first.
    high_bytes = bytes(1 + strcmp(encoding, 'UTF-16LE'):2:end);
    leads = high_bytes >= 216 & high_bytes < 220;
    trails = high_bytes >= 220 & high_bytes < 224;
    if mod(numel(bytes), 2) == 1 || ~isequal([false, leads], [trails, false])
        error('twinbench:file:encoding', ...
              '%s starts as UTF-16 but is cut short or damaged. Save it as UTF-8.', path);
    end
    utf8 = zeros(1, 0, 'uint8');
    if ~isempty(bytes)
        utf8 = twinbench.internal.to_utf8(native2unicode(bytes, encoding));
    end
end
