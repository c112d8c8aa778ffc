function lines = portable_lines(bytes, width)
    %PORTABLE_LINES What SCAN_LINES returns, without a MEX file.

    bytes = bytes(:);
    [tokens, token_start, marks] = tokens_of(bytes);
    last_token = twinbench.internal.where(tokens == uint8(10));
    first_token = [1; last_token(1:end - 1, 1) + 1];

    % A sound line has a label, a colon and a newline, and every other token is in a whole row.
    row = reshape(strfind(char(tokens'), ['[', repmat('0', 1, width), ']']), [], 1);
    rows_so_far = up_to(row, last_token);
    row_count = diff([0; rows_so_far], 1, 1);
    first_row = rows_so_far - row_count + 1;
    row_line = twinbench.internal.expand([], row_count);
    sound = tokens(first_token) == '0' & tokens(min(first_token + 1, end)) == ':' & ...
        last_token - first_token == 2 + (width + 2) * row_count;
    [faulty, unusual, text] = judge_numbers(bytes, marks, token_start);
    numbers = @(words) twinbench.kernels.portable_numbers(text, words);
    sound(up_to(first_token, faulty)) = false;

    % A short whole number is finite and has no fraction, so it need not be converted.
    is_other = false(size(tokens));
    is_other(unusual) = true;
    is_other([first_token; row + width]) = false;
    other = twinbench.internal.where(is_other);
    other = other(sound(up_to(first_token, other)) & tokens(other) == '0', 1);
    other_line = up_to(first_token, other);
    other_values = numbers(other);
    label = zeros(size(sound));
    label(sound) = numbers(first_token(sound));
    last_numbers = zeros(size(row));
    last_numbers(sound(row_line)) = numbers(row(sound(row_line)) + width);
    sound([other_line(~isfinite(other_values)); row_line(~isfinite(last_numbers))]) = false;
    sound = sound & isfinite(label);
    label(~sound) = 0;
    fractional = unique(up_to(row, other(other_values ~= floor(other_values))));

    ends = token_start(last_token);
    lines.start = [1; ends(1:end - 1, 1) + 1];
    lines.is_blank = false(size(sound));
    lines.has_colon = true(size(sound));
    if ~all(sound)
        lines.is_blank = ~holds_any(bytes > uint8(32), ends);
        lines.has_colon = holds_any(bytes == uint8(':'), ends);
    end
    lines.is_sound = sound;
    lines.label = label;
    lines.row_count = row_count .* sound;
    lines.fractional_rows = twinbench.internal.sum_by(row_line(fractional), 1, numel(sound)) .* ...
        sound;
    lines.last_numbers = last_numbers(sound(row_line), 1);
    lines.rows_of = @(chosen) rows_at(numbers, row, first_row(chosen), row_count(chosen), width);
end

function [tokens, token_start, marks] = tokens_of(bytes)
    % Each token is one byte, '0' for a number. MARKS are the signs, points and exponents.
    is_digit = bytes >= uint8('0') & bytes <= uint8('9');
    others = twinbench.internal.where(~is_digit & bytes ~= uint8(' ') & bytes ~= uint8(','));
    symbols = bytes(others);
    marks = others(symbols == uint8('.') | symbols == uint8('-') | symbols == uint8('+') | ...
                   symbols == uint8('e') | symbols == uint8('E'), 1);
    in_number = is_digit;
    in_number(marks) = true;
    opens = in_number & ~[false; in_number(1:end - 1, 1)];
    opens(others(~in_number(others) & symbols ~= uint8(9))) = true;
    token_start = twinbench.internal.where(opens);
    tokens = bytes(token_start);
    tokens(in_number(token_start)) = uint8('0');
end

function [faulty, unusual, text] = judge_numbers(bytes, marks, token_start)
    % The tokens that only look like numbers, and those that may not be small integers.
    % TEXT is what PORTABLE_NUMBERS needs to convert the sound ones.
    [digit, point, exponent, plus_minus] = deal(uint8(1), uint8(2), uint8(3), uint8(4));
    part_of = zeros(256, 1, 'uint8');
    part_of(1 + '0123456789.eE+-') = [repmat(digit, 1, 10), point, exponent, exponent, ...
                                      plus_minus, plus_minus];
    part = part_of(double(bytes(marks)) + 1);
    before = part_of(double(bytes(max(marks - 1, 1))) + 1) .* uint8(marks > 1);
    after = part_of(double(bytes(marks + 1)) + 1);
    is_sign = part == plus_minus;
    leads = is_sign & before == 0;
    fits = (part == point & (before == digit | after == digit)) | ...
        (part == exponent & (before == digit | before == point) & ...
         (after == digit | after == plus_minus)) | ...
        (is_sign & before == exponent & after == digit) | ...
        (leads & (after == digit | after == point));
    % Within a number, a sign, a point, an exponent and its sign come once each, in this order.
    token = up_to(token_start, marks);
    part(leads) = 0;
    fits(2:end, 1) = fits(2:end, 1) & ...
        (diff(token, 1, 1) > 0 | part(2:end, 1) > part(1:end - 1, 1));
    faulty = token(~fits, 1);
    finite_digits = 308;
    long = twinbench.internal.where(diff(token_start, 1, 1) > finite_digits);
    unusual = [token(~is_sign, 1); long];
    text = struct('bytes', bytes, 'start', token_start, 'point', zeros(size(token_start)), ...
                  'has_exponent', false(size(token_start)));
    text.point(token(part == point)) = marks(part == point);
    text.has_exponent(token(part == exponent)) = true;
end

function values = rows_at(numbers, row, first_row, row_count, width)
    [~, index] = twinbench.internal.expand(first_row, row_count);
    words = (1:width)' + reshape(row(index), 1, []);
    values = reshape(numbers(words(:)), width, [])';
end

function counts = up_to(sorted, limits)
    counts = twinbench.internal.count_up_to(sorted, limits);
end

function found = holds_any(mask, ends)
    found = diff([0; up_to(find(mask), ends)], 1, 1) > 0;
end
