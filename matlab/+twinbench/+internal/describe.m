function text = describe(value)
    %DESCRIBE A value as an error message shows it.

    if ischar(value) && size(value, 1) <= 1
        text = ['''', value, ''''];
    elseif (isnumeric(value) || islogical(value)) && ismatrix(value) && numel(value) <= 20
        text = mat2str(value);
    else
        text = sprintf('a %s of size %s', class(value), mat2str(size(value)));
    end
end
