function value = plain_text(value)
    %PLAIN_TEXT Turn a string object into char, or an array of them into a cell of char.
    %   Any other value is returned as it is.

    if isa(value, 'string')
        if isscalar(value)
            value = char(value);
        else
            value = cellstr(value);
        end
    end
end
