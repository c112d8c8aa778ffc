function state = first_state(units, seed)
    %FIRST_STATE The state of the resampling generator, which Python also uses: a number a unit.

    modulus = uint64(2^31 - 1);
    stride = uint64(742938285);
    start = 1 + mod(uint64(seed) * uint64(1103515245) + uint64(12345), modulus - 1);
    state = mod(start * stride, modulus);
    while numel(state) < units
        state = [state; mod(state * stride, modulus)]; %#ok<AGROW>
        stride = mod(stride * stride, modulus);
    end
    state = double(state(1:units));
end
