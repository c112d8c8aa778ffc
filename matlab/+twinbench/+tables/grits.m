function metrics = grits(pred, gt, varargin)
    %GRITS The grid table similarity of two HTML texts, with the prediction first.
    %   METRICS = twinbench.tables.grits(PRED, GT) has the fields grits_top, precision_top,
    %   recall_top and the same three with _con, each from 0 to 1. It warns as teds does.
    %
    %   METRICS = twinbench.tables.grits(PRED, GT, NAME, VALUE) takes the options protocol and
    %   backend. Markdown needs the protocol strict.
    %
    %   See also twinbench.tables.teds, twinbench.evaluate.

    if nargin < 2
        error('twinbench:evaluate:usage', 'Call twinbench.tables.grits(pred, gt, ...).');
    end
    named = @(html) struct('name', 'the given pair', 'html', {html});
    report = twinbench.evaluate('grits', named(pred), named(gt), varargin{:});
    twinbench.kit.html_notes.warn_of(report.notes, report.protocol);
    metrics = rmfield(report.table('units'), 'unit');
end
