function shared = pixel_overlap(a, b)
    %PIXEL_OVERLAP The area that the boxes in each row share. See also PIXEL_AREA.

    sides = min(a(:, 3:4), b(:, 3:4)) - max(a(:, 1:2), b(:, 1:2)) + 1;
    shared = max(sides(:, 1), 0) .* max(sides(:, 2), 0);
end
