function [weights, state] = unit_weights(state, resamples)
    %UNIT_WEIGHTS How often each unit is drawn in each of the next RESAMPLES, as units by resamples.
    %   STATE comes from FIRST_STATE or from the call before. Every product is exact in doubles.

    modulus = 2^31 - 1;
    units = numel(state);
    weights = zeros(units, resamples);
    for k = 1:resamples
        state = mod(state * 48271, modulus);
        weights(:, k) = accumarray(floor(state * units / modulus) + 1, 1, [units, 1]);
    end
end
