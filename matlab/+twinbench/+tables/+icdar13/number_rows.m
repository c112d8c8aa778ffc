function values = number_rows(value, width, source, wanted, whole_columns)
    %NUMBER_ROWS An n-by-WIDTH matrix of finite numbers, whole in WHOLE_COLUMNS, or an error.

    largest_index = 2^31 - 1;
    if isempty(value) && ~ischar(value)
        value = zeros(0, width);
    end
    sound = isnumeric(value) && isreal(value) && ismatrix(value) && size(value, 2) == width && ...
        all(isfinite(value(:)));
    if sound
        values = full(double(value));
        whole = reshape(values(:, whole_columns), [], 1);
        sound = all(whole == fix(whole) & abs(whole) <= largest_index);
    end
    if ~sound
        error('twinbench:icdar13:content', '%s: %s.', source, wanted);
    end
end
