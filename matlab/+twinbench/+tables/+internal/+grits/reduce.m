function [keys, values] = reduce(items, options, quirks)
    %REDUCE As for every benchmark of HTML tables.

    [keys, values] = twinbench.tables.internal.html.reduce(items, options, quirks);
end
