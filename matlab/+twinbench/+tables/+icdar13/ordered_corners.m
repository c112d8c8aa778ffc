function boxes = ordered_corners(boxes)
    %ORDERED_CORNERS N-by-4 boxes with the low corner first. A box with a NaN becomes all NaN.

    incomplete = any(isnan(boxes), 2);
    boxes = [min(boxes(:, 1:2), boxes(:, 3:4)), max(boxes(:, 1:2), boxes(:, 3:4))];
    boxes(incomplete, :) = NaN;
end
