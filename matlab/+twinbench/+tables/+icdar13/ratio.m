function value = ratio(part, whole)
    %RATIO Divide, with 0 where WHOLE is 0.

    value = part ./ whole;
    value(whole == 0) = 0;
end
