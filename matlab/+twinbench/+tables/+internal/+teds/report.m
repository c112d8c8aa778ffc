function tables = report(items, options, quirks)
    %REPORT As for every benchmark of HTML tables.

    tables = twinbench.tables.internal.html.report(items, options, quirks);
end
