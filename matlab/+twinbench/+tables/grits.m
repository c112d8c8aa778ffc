function metrics = grits(pred, gt, varargin)
    %GRITS The grid table similarity of two HTML texts, with the prediction first.
    %   METRICS = twinbench.tables.grits(PRED, GT) has the fields grits_top, precision_top,
    %   recall_top and the same three with _con, each from 0 to 1. It warns as teds does.
    %
    %   A table may also be a struct array of cells, with row_nums and column_nums from 0, and
    %   optionally cell_text and bbox. Where all have boxes, the three fields with _loc follow.
    %
    %   METRICS = twinbench.tables.grits(PREDS, GTS), for two equally long cells or string arrays, is a
    %   struct column with an element for each pair. A prediction that cannot be used scores 0.
    %
    %   METRICS = twinbench.tables.grits(PRED, GT, NAME, VALUE) takes the options protocol and
    %   backend. Markdown needs the protocol strict.
    %
    %   See also twinbench.tables.teds, twinbench.evaluate.

    if nargin < 2
        error('twinbench:evaluate:usage', 'Call twinbench.tables.grits(pred, gt, ...).');
    end
    [pred, gt] = twinbench.kit.table_pairs.named(pred, gt);
    keys = {'grits_top'; 'precision_top'; 'recall_top'; 'grits_con'; 'precision_con'; 'recall_con'};
    values = zeros(0, numel(keys));
    if ~isempty(gt)
        report = twinbench.evaluate('grits', pred, gt, varargin{:});
        twinbench.kit.html_notes.warn_of(report.notes, report.protocol);
        % Acc-Con is a share of many tables.
        parts = rmfield(report.table('units'), {'unit', 'acc_con'});
        [keys, values] = deal(fieldnames(parts), cell2mat(struct2cell(parts)'));
    end
    metrics = cell2struct(num2cell(values), keys, 2);
end
