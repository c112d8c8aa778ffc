function places = where(mask)
    %WHERE The places of the true elements, always as a column. FIND of a scalar gives 0-by-0.

    places = reshape(find(mask), [], 1);
end
