function shared = box_overlap(a, b)
    %BOX_OVERLAP The area that the boxes in each row share, with no pixel added to a side.

    sides = max(min(a(:, 3:4), b(:, 3:4)) - max(a(:, 1:2), b(:, 1:2)), 0);
    shared = sides(:, 1) .* sides(:, 2);
end
