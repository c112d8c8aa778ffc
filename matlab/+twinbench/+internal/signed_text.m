function text = signed_text(value)
    %SIGNED_TEXT A change as tables show it: with its sign, or 0 if it would round to nothing.

    if ~isfinite(value)
        text = '-';
    elseif abs(value) < 5e-7
        text = '0';
    else
        text = sprintf('%+.6f', value);
    end
end
