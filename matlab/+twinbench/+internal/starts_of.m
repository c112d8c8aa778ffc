function starts = starts_of(counts)
    %STARTS_OF Where each group begins, from 1, when groups of these sizes lie end to end.

    starts = cumsum(counts(:)) - counts(:) + 1;
end
