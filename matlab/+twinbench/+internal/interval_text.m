function text = interval_text(ends)
    %INTERVAL_TEXT An interval [low, high] as tables show it.

    text = '-';
    if all(isfinite(ends))
        text = strrep(sprintf('%.6f to %.6f', ends), '-0.000000', '0.000000');
    end
end
