function found = has_ending(names, ending)
    %HAS_ENDING Mark the names, in a cell, that end in ENDING, whatever the letter case.

    n = numel(ending);
    found = cellfun(@(name) numel(name) >= n && strcmpi(name(end - n + 1:end), ending), names);
    found = logical(found);
end
