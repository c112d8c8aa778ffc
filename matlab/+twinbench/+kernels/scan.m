classdef scan
    %SCAN Scan lines of labelled rows of decimal numbers.

    methods (Static)

        function lines = scan_lines(bytes, width, choice)
            %SCAN_LINES Scan lines of the form 'label: [a, b, c] [a, b, c] ...' of decimal numbers.
            %   BYTES is a uint8 row of whole lines, each ending in a newline, whose rows should hold
            %   WIDTH numbers. CHOICE comes from CHOOSE('scan', ...). Blanks, tabs and commas only
            %   separate. Numbers are correctly rounded, and must be finite. All are checked, but only
            %   each row's last is returned at once: most callers need few whole rows.
            %
            %   LINES has a row for each line in start, is_blank, has_colon, is_sound, label, row_count
            %   and fractional_rows (those with a fraction in any number but the last); the last three are
            %   0 unless the line is sound. It also has last_numbers, one for each row, and rows_of, a
            %   function from the indexes of sound lines to their rows.

            if isempty(choice.mex)
                lines = portable_lines(bytes, width);
                return
            end
            [fields, lines.last_numbers] = choice.mex('lines', bytes, width, choice.threads);
            fields = fields';
            lines.start = fields(:, 1) + 1;
            lines.is_blank = fields(:, 2) == 0;
            lines.has_colon = fields(:, 2) >= 2;
            lines.is_sound = fields(:, 2) == 3;
            lines.label = fields(:, 3);
            lines.row_count = fields(:, 4);
            lines.fractional_rows = fields(:, 5);
            lines.rows_of = @(chosen) transpose(choice.mex('rows', bytes, width, fields(chosen, 1)));
        end

    end
end

function lines = portable_lines(bytes, width)
    % What SCAN_LINES returns, without a MEX file.

    bytes = bytes(:);
    [tokens, token_start, marks] = tokens_of(bytes);
    last_token = twinbench.core.groups.where(tokens == uint8(10));
    first_token = [1; last_token(1:end - 1, 1) + 1];

    % A sound line has a label, a colon and a newline, and every other token is in a whole row.
    row = reshape(strfind(char(tokens'), ['[', repmat('0', 1, width), ']']), [], 1);
    rows_so_far = up_to(row, last_token);
    row_count = diff([0; rows_so_far], 1, 1);
    first_row = rows_so_far - row_count + 1;
    row_line = twinbench.core.groups.expand([], row_count);
    sound = tokens(first_token) == '0' & tokens(min(first_token + 1, end)) == ':' & ...
        last_token - first_token == 2 + (width + 2) * row_count;
    [faulty, unusual, text] = judge_numbers(bytes, marks, token_start);
    numbers = @(words) portable_numbers(text, words);
    sound(up_to(first_token, faulty)) = false;

    % A short whole number is finite and has no fraction, so it need not be converted.
    is_other = false(size(tokens));
    is_other(unusual) = true;
    is_other([first_token; row + width]) = false;
    other = twinbench.core.groups.where(is_other);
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
    lines.fractional_rows = twinbench.core.groups.sum_by(row_line(fractional), 1, numel(sound)) .* ...
        sound;
    lines.last_numbers = last_numbers(sound(row_line), 1);
    lines.rows_of = @(chosen) rows_at(numbers, row, first_row(chosen), row_count(chosen), width);
end

function [tokens, token_start, marks] = tokens_of(bytes)
    % Each token is one byte, '0' for a number. MARKS are the signs, points and exponents.
    is_digit = bytes >= uint8('0') & bytes <= uint8('9');
    others = twinbench.core.groups.where(~is_digit & bytes ~= uint8(' ') & bytes ~= uint8(','));
    symbols = bytes(others);
    marks = others(symbols == uint8('.') | symbols == uint8('-') | symbols == uint8('+') | ...
                   symbols == uint8('e') | symbols == uint8('E'), 1);
    in_number = is_digit;
    in_number(marks) = true;
    opens = in_number & ~[false; in_number(1:end - 1, 1)];
    opens(others(~in_number(others) & symbols ~= uint8(9))) = true;
    token_start = twinbench.core.groups.where(opens);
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
    long = twinbench.core.groups.where(diff(token_start, 1, 1) > finite_digits);
    unusual = [token(~is_sign, 1); long];
    text = struct('bytes', bytes, 'start', token_start, 'point', zeros(size(token_start)), ...
                  'has_exponent', false(size(token_start)));
    text.point(token(part == point)) = marks(part == point);
    text.has_exponent(token(part == exponent)) = true;
end

function values = rows_at(numbers, row, first_row, row_count, width)
    [~, index] = twinbench.core.groups.expand(first_row, row_count);
    words = (1:width)' + reshape(row(index), 1, []);
    values = reshape(numbers(words(:)), width, [])';
end

function counts = up_to(sorted, limits)
    counts = twinbench.core.groups.count_up_to(sorted, limits);
end

function found = holds_any(mask, ends)
    found = diff([0; up_to(find(mask), ends)], 1, 1) > 0;
end

function values = portable_numbers(text, words)
    % The correctly rounded values of tokens that are known to be numbers.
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
