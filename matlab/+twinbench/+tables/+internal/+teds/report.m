function tables = report(items, options, quirks)
    %REPORT As for every benchmark of HTML tables.

    tables = twinbench.kit.html_scores.report(items, options, quirks);
end
