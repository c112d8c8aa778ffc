function level = noise()
    %NOISE Differences below this come from the order of a sum, and would differ between languages.

    level = 1e-9;
end
