function [values, sound] = scan_numbers(bytes)
    %SCAN_NUMBERS The blank-separated decimal numbers in a uint8 row, correctly rounded.
    %   VALUES is a column. SOUND is false unless every word is exactly one number; SSCANF by
    %   itself reads '1-2' as two numbers and '- 5' as one. The caller checks that the words hold
    %   only digits, signs, points and the letter e.

    bytes = [uint8(32), bytes, uint8(32), uint8(32)];
    [values, count, ~, next] = sscanf(char(bytes), '%f');
    values = reshape(values, [], 1);
    in_word = bytes > uint8(32);
    sound = count == nnz(in_word(2:end) & ~in_word(1:end - 1)) && ~any(in_word(next:end));

    % With every sign, point and exponent in a possible place, a bad word can only add to the count.
    is_digit = @(at) bytes(at) >= 48 & bytes(at) <= 57;
    is_point = @(at) bytes(at) == 46;
    is_sign = @(at) bytes(at) == 43 | bytes(at) == 45;
    marks = find(in_word & (bytes < uint8(48) | bytes > uint8(57)));
    signs = marks(is_sign(marks));
    points = marks(is_point(marks));
    exponents = marks(bytes(marks) > 57);
    sound = sound && all(is_digit(points - 1) | is_digit(points + 1)) && ...
        all((~in_word(signs - 1) | bytes(signs - 1) > 57) & ...
            (is_digit(signs + 1) | is_point(signs + 1))) && ...
        all((is_digit(exponents - 1) | is_point(exponents - 1)) & ...
            is_digit(exponents + 1 + is_sign(exponents + 1)));
end
