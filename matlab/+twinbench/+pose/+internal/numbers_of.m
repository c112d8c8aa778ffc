function values = numbers_of(text, path, place, first)
    %NUMBERS_OF The blank-separated numbers in a model file's ASCII TEXT, as a column.
    %   An error calls the lines PLACE, counted from FIRST.

    allowed = false(1, 256);
    allowed(1 + [9:13, double(' +-.0123456789eE')]) = true;
    if all(allowed(1 + double(text)))
        [values, sound] = twinbench.internal.scan_numbers(uint8(text));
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
