function answer = are_ids(values)
    %ARE_IDS True if all values can be image, region or text ids.

    answer = isnumeric(values) && isreal(values) && ...
        all(values(:) >= 0 & values(:) < twinbench.nlvd.internal.id_limit() & ...
            values(:) == floor(values(:)));
end
