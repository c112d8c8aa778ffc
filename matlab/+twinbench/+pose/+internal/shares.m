function values = shares()
    %SHARES BOP's ten thresholds. Computed just so, the third is a little over 0.15, as it is there.

    values = 0.05 + (0:9) * 0.05;
end
