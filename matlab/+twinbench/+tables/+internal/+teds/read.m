function [pairs, options] = read(pred, gt, options, run)
    %READ As for every benchmark of HTML tables.

    [pairs, options] = twinbench.kit.html_tables.read(pred, gt, options, run);
end
