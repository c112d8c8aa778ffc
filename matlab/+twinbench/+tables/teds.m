function value = teds(pred, gt, varargin)
    %TEDS The tree-edit-distance similarity of two HTML texts: 1 if the tables are equal.
    %   VALUE = twinbench.tables.teds(PRED, GT) follows the published tool, so a table without
    %   <html> around it scores 0, with a warning. VALUE is rarely below 0.
    %
    %   VALUE = twinbench.tables.teds(PRED, GT, NAME, VALUE) takes the options structure_only,
    %   protocol and backend. The protocol strict also reads a bare table, and Markdown.
    %
    %   See also twinbench.tables.grits, twinbench.evaluate.

    if nargin < 2
        error('twinbench:evaluate:usage', 'Call twinbench.tables.teds(pred, gt, ...).');
    end
    metrics = twinbench.tables.internal.html.score_pair('teds', pred, gt, varargin);
    value = metrics.teds;
end
