function numbers = checked_positive(value, name, several, or_zero)
    %CHECKED_POSITIVE One finite number above 0, or perhaps SEVERAL, or perhaps 0, as a row.

    if ~isnumeric(value) || ~isreal(value) || isempty(value) || ~(several || isscalar(value)) || ...
       ~all(isfinite(value(:)) & (value(:) > 0 | (or_zero & value(:) == 0)))
        words = {'a number', 'numbers'; 'above', 'from'};
        error('twinbench:options:value', '%s must be %s %s 0.', ...
              name, words{1, 1 + several}, words{2, 1 + or_zero});
    end
    numbers = reshape(full(double(value)), 1, []);
end
