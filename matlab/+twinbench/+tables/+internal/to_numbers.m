function values = to_numbers(bytes, lengths)
    %TO_NUMBERS Texts that lie end to end as a column of numbers; NaN for all but a finite decimal.

    lengths = lengths(:);
    ends = cumsum(lengths + 1);
    text = repmat(uint8(32), 1, sum(lengths + 1));
    inside = true(size(text));
    inside(ends) = false;
    text(inside) = max(bytes, 32);

    allowed = false(1, 256);
    allowed(1 + double(' 0123456789+-.eE')) = true;
    odd = ~allowed(double(text) + 1);
    words_so_far = cumsum(text > 32 & [true, text(1:end - 1) == 32]);
    sound = ~any(odd) && isequal(reshape(words_so_far(ends), 1, []), 1:numel(lengths));
    if sound
        [values, sound] = twinbench.internal.scan_numbers(text);
    end
    if ~sound && ~isempty(lengths)
        text(odd) = uint8('?');
        words = mat2cell(char(text), 1, lengths + 1)';
        values = str2double(words);
        form = '^ *[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)? *$';
        values(cellfun('isempty', regexp(words, form, 'once'))) = NaN;
    elseif ~sound
        values = zeros(0, 1);
    end
    values(~isfinite(values)) = NaN;
end
