function answer = is_utf8(bytes)
    %IS_UTF8 True if a uint8 row is well-formed UTF-8.

    at = find(bytes > uint8(127));
    value = double(bytes(at));
    is_lead = value >= 192;
    lead = value(is_lead);
    [~, expected] = twinbench.internal.expand(at(is_lead) + 1, 1 + (lead >= 224) + (lead >= 240));
    answer = isequal(expected, reshape(at(~is_lead), [], 1)) && all(lead >= 194 & lead <= 244);
    if answer
        % Overlong forms, surrogates and code points past the last one.
        second = double(bytes(at(is_lead) + 1));
        answer = ~any((lead == 224 & second < 160) | (lead == 237 & second >= 160) | ...
                      (lead == 240 & second < 144) | (lead == 244 & second >= 144));
    end
end
