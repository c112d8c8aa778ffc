function [answered, total] = coverage(pairs)
    %COVERAGE As for every benchmark of HTML tables.

    [answered, total] = twinbench.kit.html_tables.coverage(pairs);
end
