function [keys, values] = reduce(items, options, quirks)
    %REDUCE As for every benchmark of HTML tables.

    [keys, values] = twinbench.kit.html_scores.reduce(items, options, quirks);
end
