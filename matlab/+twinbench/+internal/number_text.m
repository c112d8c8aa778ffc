function text = number_text(value)
    %NUMBER_TEXT A metric as tables show it: whole, or with six decimals; '-' if it is undefined.

    text = '-';
    if ~isempty(value) && isfinite(value)
        % The last bits depend on the order of a sum, and must not decide how a value looks.
        text = regexprep(sprintf('%.6f', value), {'\.000000$', '^-0$'}, {'', '0'});
    end
end
