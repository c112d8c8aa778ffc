function [answered, total] = check(pred, gt, options, run)
    %CHECK How many tables have a prediction, and how many there are.

    pairs = twinbench.kit.html_tables.read(pred, gt, options, run);
    quirks = twinbench.core.catalog.quirks_of(twinbench.core.catalog.entry('teds'), 'published');
    twinbench.tables.internal.teds.make_trees(pairs, options, quirks, run);
    [answered, total] = twinbench.kit.html_tables.coverage(pairs);
    if isnumeric(gt)
        total = [];
    end
end
