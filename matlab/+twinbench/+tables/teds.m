function value = teds(pred, gt, varargin)
    %TEDS The tree-edit-distance similarity of two HTML texts: 1 if the tables are equal.
    %   VALUE = twinbench.tables.teds(PRED, GT) follows the published tool, so a table without
    %   <html> around it scores 0, with a warning. VALUE is rarely below 0. It also warns of what else
    %   can decide a score unseen, such as th cells, padded cells or a second table.
    %
    %   VALUE = twinbench.tables.teds(PRED, GT, NAME, VALUE) takes the options structure_only,
    %   protocol and backend. The protocol strict also reads a bare table, and Markdown.
    %
    %   See also twinbench.tables.grits, twinbench.evaluate.

    if nargin < 2
        error('twinbench:evaluate:usage', 'Call twinbench.tables.teds(pred, gt, ...).');
    end
    named = @(html) struct('name', 'the given pair', 'html', {html});
    report = twinbench.evaluate('teds', named(pred), named(gt), varargin{:});
    twinbench.kit.html_notes.warn_of(report.notes, report.protocol);
    value = report.metrics('teds');
end
