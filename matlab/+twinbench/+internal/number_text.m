function text = number_text(value)
    %NUMBER_TEXT A metric as tables show it: whole, or with six decimals; '-' if it is undefined.

    text = '-';
    if ~isempty(value) && isfinite(value)
        text = sprintf('%.*f', 6 * (value ~= fix(value)), value);
    end
end
