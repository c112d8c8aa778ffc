function text = value_text(value)
    %VALUE_TEXT A value as signatures, metric keys and notes show it, alike in both languages.

    if ischar(value)
        text = value;
    elseif iscell(value)
        text = strjoin(reshape(value, 1, []), ',');
    elseif islogical(value)
        words = {'false', 'true'};
        text = words{value + 1};
    else
        text = sprintf('%.15g,', value);
        text = text(1:end - 1);
    end
end
