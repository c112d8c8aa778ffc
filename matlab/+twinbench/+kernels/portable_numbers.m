function values = portable_numbers(text, words)
    %PORTABLE_NUMBERS The correctly rounded values of tokens that are known to be numbers.
    %   TEXT has the column bytes and, for each token, its start, the place of its point (or 0)
    %   and has_exponent. WORDS are indexes of tokens, none of them the last. VALUES is a column.

    words = words(:);
    start = text.start(words, 1);
    next = text.start(words + 1, 1);
    point = text.point(words, 1);
    lead = text.bytes(start, 1);
    first = start + (lead == uint8('-') | lead == uint8('+'));
    % Most numbers are followed by at most a comma and a blank, which both sort below the point.
    last = next - 1;
    for k = 1:2
        last = last - (text.bytes(last, 1) < uint8('.'));
    end
    most_digits = 15;
    is_short = last - first < most_digits & text.bytes(last, 1) >= uint8('.') & ...
        ~text.has_exponent(words, 1);

    % The digits and the power of ten are exact, so the one division rounds correctly.
    values = zeros(size(words));
    powers = cumprod([1; repmat(10, most_digits, 1)]);
    layout = is_short .* (16 * (last - first + 1) + (point > 0) .* (last - point + 1));
    is_present = false(256, 1);
    is_present(layout(is_short)) = true;
    for code = reshape(find(is_present), 1, [])
        members = find(layout == code);
        [width, from_point] = deal(floor(code / 16), mod(code, 16));
        offsets = find((width:-1:1) ~= from_point) - 1;
        digits = reshape(text.bytes(first(members) + offsets), [], numel(offsets)) - uint8('0');
        values(members) = double(digits) * powers(numel(offsets):-1:1) / powers(max(from_point, 1));
    end
    values(lead == uint8('-')) = -values(lead == uint8('-'));
    if ~all(is_short)
        values(~is_short) = scanned(text.bytes, start(~is_short), next(~is_short));
    end
end

function values = scanned(bytes, start, next)
    % Each is taken with the first byte of the next token, which then becomes a blank.
    count = next - start + 1;
    ends = cumsum(count);
    steps = ones(ends(end), 1);
    steps(ends - count + 1) = start - [0; next(1:end - 1, 1)];
    picked = bytes(cumsum(steps));
    picked(ends) = uint8(' ');
    picked(picked == uint8(',')) = uint8(' ');
    values = sscanf(char(picked'), '%f');
end
