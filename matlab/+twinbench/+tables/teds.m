function value = teds(pred, gt, varargin)
    %TEDS The tree-edit-distance similarity of two HTML texts: 1 if the tables are equal.
    %   VALUE = twinbench.tables.teds(PRED, GT) follows the published tool, so a table without
    %   <html> around it scores 0, with a warning. VALUE is rarely below 0. It also warns of what else
    %   can decide a score unseen, such as th cells, padded cells or a second table.
    %
    %   VALUES = twinbench.tables.teds(PREDS, GTS), for two equally long cells or string arrays, is a
    %   column with each pair's score. No prediction raises an error: one that cannot be used scores 0.
    %
    %   VALUE = twinbench.tables.teds(PRED, GT, NAME, VALUE) takes the options structure_only,
    %   ignore_nodes, protocol and backend. The protocol strict also reads a bare table, and Markdown.
    %
    %   See also twinbench.tables.grits, twinbench.evaluate.

    if nargin < 2
        error('twinbench:evaluate:usage', 'Call twinbench.tables.teds(pred, gt, ...).');
    end
    [pred, gt] = twinbench.kit.table_pairs.named(pred, gt);
    value = zeros(0, 1);
    if ~isempty(gt)
        report = twinbench.evaluate('teds', pred, gt, varargin{:});
        twinbench.kit.html_notes.warn_of(report.notes, report.protocol);
        value = getfield(report.table('units'), 'teds');
    end
end
