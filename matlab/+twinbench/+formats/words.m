classdef words
    %WORDS The numbers in a file's text.

    methods (Static)

        function values = numbers_of(text, path, place, first)
            %NUMBERS_OF The blank-separated numbers in a model file's ASCII TEXT, as a column.
            %   An error calls the lines PLACE, counted from FIRST.

            allowed = false(1, 256);
            allowed(1 + [9:13, double(' +-.0123456789eE')]) = true;
            if all(allowed(1 + double(text)))
                [values, sound] = twinbench.formats.words.scan_numbers(uint8(text));
                if sound
                    return
                end
            end
            % The slower way finds the fault, or lets NaN and Inf pass, as among a mesh's normals.
            number = '[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan|inf(inity)?)';
            [start, word] = regexpi(text, ['(?<!\S)(?!', number, '(?!\S))\S+'], 'start', 'match', 'once');
            if ~isempty(start)
                error('twinbench:pose:model', ...
                      '%s, %s %d: ''%s'' is not a number. Correct or remove it.', ...
                      path, place, first + nnz(text(1:start) == newline), word(1:min(end, 40)));
            end
            values = sscanf(regexprep(lower(text), {'[+-]?nan', 'inf(inity)?'}, {'NaN', 'Inf'}), '%f');
        end

        function [values, sound, others] = scan_numbers(bytes)
            %SCAN_NUMBERS The blank-separated decimal numbers in a uint8 row, correctly rounded.
            %   VALUES is a column. SOUND is false unless every word is exactly one number; SSCANF by
            %   itself reads '1-2' as two numbers and '- 5' as one. The caller checks that the words hold
            %   only digits, signs, points and the letter e: OTHERS is a column of the places of all
            %   that is neither a digit nor a blank.

            bytes = [uint8(32), bytes, uint8(32), uint8(32)];
            [values, count, ~, next] = sscanf(char(bytes), '%f');
            values = reshape(values, [], 1);
            in_word = bytes > uint8(32);
            sound = count == nnz(in_word(2:end) & ~in_word(1:end - 1)) && ~any(in_word(next:end));

            % With every sign, point and exponent in a possible place, a bad word can only add to the count.
            is_digit = @(symbols) symbols >= uint8('0') & symbols <= uint8('9');
            is_sign = @(symbols) symbols == uint8('+') | symbols == uint8('-');
            point = uint8('.');
            marks = find(in_word & ~is_digit(bytes));
            others = marks(:) - 1;
            symbols = bytes(marks);
            before = bytes(marks - 1);
            after = bytes(marks + 1);
            exponents = marks(symbols > uint8('9'));
            sound = sound && all(symbols ~= point | is_digit(before) | is_digit(after)) && ...
                all(~is_sign(symbols) | ((before <= uint8(32) | before > uint8('9')) & ...
                                         (is_digit(after) | after == point))) && ...
                all((is_digit(bytes(exponents - 1)) | bytes(exponents - 1) == point) & ...
                    is_digit(bytes(exponents + 1 + is_sign(bytes(exponents + 1)))));
        end

    end
end
