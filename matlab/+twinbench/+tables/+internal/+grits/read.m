function [pairs, options] = read(pred, gt, options, run)
    %READ As for every benchmark of HTML tables.

    [pairs, options] = twinbench.tables.internal.html.read(pred, gt, options, run);
end
