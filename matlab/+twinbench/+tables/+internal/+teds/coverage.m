function [answered, total] = coverage(pairs)
    %COVERAGE As for every benchmark of HTML tables.

    [answered, total] = twinbench.tables.internal.html.coverage(pairs);
end
