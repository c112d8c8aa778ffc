function ranking = sweep(benchmark, preds, gt, varargin)
    %SWEEP Score many predictions under both protocols, and rank them by strict.
    %   RANKING = twinbench.sweep(BENCHMARK, PREDS, GT) scores each path in the cell PREDS in turn.
    %   Under strict a skipped item is a miss, so leaving out hard items never wins. A prediction
    %   that cannot be scored is a row with its error, and costs no other row. Each row has the
    %   notes that would fail a check, and those that count what its score leaves out.
    %
    %   RANKING = twinbench.sweep(..., 'rank_by', KEY) ranks by another metric than the
    %   benchmark's first headline one. Other name-value pairs are those of twinbench.evaluate,
    %   less 'protocol'.
    %
    %   See also twinbench.Ranking, twinbench.tabulate, twinbench.evaluate.

    if nargin < 3
        error('twinbench:evaluate:usage', 'Call twinbench.sweep(benchmark, preds, gt, ...).');
    end
    entry = twinbench.core.catalog.entry(benchmark);
    [own, pairs] = twinbench.core.options.take_pairs(varargin, {'rank_by', 'protocol'});
    twinbench.core.options.resolve_options(entry.options, pairs);
    [preds, gt] = twinbench.core.values.plain_text(preds, gt);
    preds = twinbench.core.values.as_cells(preds);
    if isempty(preds) || ~iscellstr(preds) || ~isempty(own.protocol)
        error('twinbench:sweep:usage', ...
              'Give a sweep one or more paths, and no protocol: it scores under both.');
    end
    found = cell(size(preds));
    reports = cell(numel(preds), 2);
    advance = twinbench.core.progress.start('Scoring', numel(preds));
    for k = 1:numel(preds)
        [found{k}, reports(k, :)] = scored_row(entry, preds{k}, gt, pairs, own.rank_by);
        advance(1);
    end
    ranking = twinbench.Ranking(entry.name, vertcat(found{:}), reports);
end

function [row, reports] = scored_row(entry, pred, gt, pairs, rank_by)
    blank = struct('pred', pred, 'rank', [], 'answered', [], 'total', [], 'strict', [], ...
                   'published', [], 'signature', [], 'error', []);
    blank.notes = struct('code', cell(0, 1), 'count', [], 'message', []);
    row = blank;
    reports = cell(1, 2);
    try
        reading = twinbench.engine.evaluation.read_inputs(entry.name, pred, gt, pairs);
        row.answered = nnz(reading.data.answered);
        row.total = numel(reading.data.answered);
        % Strict comes first, so that the row keeps its rank if only published cannot run.
        for protocol = {'strict', 'published'}
            report = twinbench.engine.evaluation.make_report(reading, protocol{1});
            keys = report.column_keys();
            if ~isempty(rank_by)
                keys = [{rank_by}, keys(~strcmp(keys, rank_by))];
            end
            if ~isKey(report.metrics, keys{1}) || isempty(report.metrics(keys{1}))
                [row, reports] = deal(blank, cell(1, 2));
                error('twinbench:sweep:metric', 'It has no metric %s to rank by.', keys{1});
            end
            reports{1 + strcmp(protocol{1}, 'published')} = lightened(report);
            row.(protocol{1}) = report.metrics_at(keys);
            if isempty(row.signature)
                row.signature = report.signature;
            end
            shown = ismember({report.notes.code}, setdiff(entry.in_sweep, {row.notes.code}));
            row.notes(end + (1:nnz(shown)), 1) = report.notes(shown, 1);
        end
    catch failure
        row.error = failure.message;
    end
end

function light = lightened(report)
    % Keep only what twinbench.tabulate may ask for, since the rest is as large as the prediction.
    fields = struct('benchmark', report.benchmark, 'protocol', report.protocol, 'options', report.options, ...
                    'signature', report.signature, 'notes', report.notes, 'source', report.source, ...
                    'keys', {report.ordered_keys}, 'values', report.ordered_values, 'tables', struct());
    facts = twinbench.core.metric_keys.paper(twinbench.core.catalog.entry(report.benchmark));
    if ~isempty(facts.groups)
        fields.tables.(facts.groups.table) = builder(report.table(facts.groups.table));
    end
    if ~isempty(report.resampling)
        fields.intervals = twinbench.analysis.sheets.intervals_of(report, report.ordered_keys);
        fields.resampling = report.resampling;
    end
    light = twinbench.Report(fields);
end

function build = builder(content)
    build = @() content;
end
