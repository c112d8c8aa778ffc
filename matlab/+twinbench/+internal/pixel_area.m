function area = pixel_area(boxes)
    %PIXEL_AREA The area of each row (low, low, high, high) whose corners are inclusive pixels.

    area = (boxes(:, 3) - boxes(:, 1) + 1) .* (boxes(:, 4) - boxes(:, 2) + 1);
end
