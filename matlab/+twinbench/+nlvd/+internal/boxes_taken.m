function taken = boxes_taken(places, quirks)
    %BOXES_TAKEN How many of its group's boxes the curve has taken at the point that counts a hit.

    taken = places.larger + places.equal;
    if ismember('tied-scores', quirks)
        taken = places.larger + places.equal_before + 1;
    end
end
