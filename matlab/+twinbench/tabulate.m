function text = tabulate(reports, format, varargin)
    %TABULATE Reports as a table for a paper, with a row for each and the signatures to cite.
    %   TEXT = twinbench.tabulate(REPORTS, FORMAT) takes a report or a cell of reports of one
    %   benchmark. FORMAT is 'markdown' (the default) or 'latex' (with booktabs), to four decimals,
    %   or 'csv'.
    %
    %   TEXT = twinbench.tabulate(..., 'names', NAMES, 'metrics', KEYS) names the rows, in place of
    %   their protocols, and chooses other columns than the headline metrics.
    %
    %   See also twinbench.evaluate, twinbench.load_report.

    if ~iscell(reports)
        reports = {reports};
    end
    require_reports(reports);
    if nargin < 2
        format = [];
    end
    declared = struct('name', 'format', 'type', 'text', 'default', 'markdown', 'min', [], ...
                      'max', [], 'environment', [], 'choices', {{'csv', 'markdown', 'latex'}});
    chosen = twinbench.core.options.resolve_options(declared, {'format', format});
    [names, keys] = rows_and_columns(reports, varargin);
    signatures = cellfun(@(report) report.signature, reports(:), 'UniformOutput', false);
    [values, low, high] = deal(NaN(numel(reports), numel(keys)));
    for k = 1:numel(reports)
        metrics = reports{k}.metrics_at(keys);
        values(k, :) = metrics.values;
        for column = find(isKey(reports{k}.intervals, keys))
            ends = reports{k}.intervals(keys{column});
            [low(k, column), high(k, column)] = deal(ends(1), ends(2));
        end
    end

    if strcmp(chosen.format, 'csv')
        bounded = any(isfinite(low), 1);
        headings = [strcat(keys(:, bounded), {' low'}); strcat(keys(:, bounded), {' high'})];
        ends = reshape([low(:, bounded); high(:, bounded)], numel(reports), []);
        text = twinbench.formats.output.csv_text([{'name'}, keys, headings(:)', {'signature'}], ...
                                                 [{names}, num2cell([values, ends], 1), {signatures}]);
        return
    end
    cells = arrayfun(@cell_text, values, low, high, 'UniformOutput', false);
    signatures = twinbench.core.groups.unique_stable(one_line(signatures));
    if strcmp(chosen.format, 'markdown')
        lines = joined([{''}, markdown(keys); markdown(names), cells], ' | ');
        lines = strcat({'| '}, lines, {' |'});
        lines = [lines(1); {['|---|', repmat('---:|', size(keys))]}; lines(2:end); {''}
                 strcat({'    '}, signatures)];
    else
        lines = strcat(joined([{''}, latex(keys); latex(names), cells], ' & '), {' \\'});
        lines = [strcat({'% '}, signatures); {['\begin{tabular}{l', repmat('r', size(keys)), '}']}
                 {'\toprule'}; lines(1); {'\midrule'}; lines(2:end)
                 {'\bottomrule'; '\end{tabular}'}];
    end
    text = [strjoin(lines', newline), newline];
end

function require_reports(reports)
    are = @(name) cellfun(@(report) isa(report, name), reports(:));
    if any(are('twinbench.Comparison'))
        refuse('A comparison is not a report. Give its two reports, a and b, or print it.');
    elseif isempty(reports) || ~all(are('twinbench.Report'))
        refuse('Give one or more reports. Open a saved one with load_report.');
    end
end

function [names, keys] = rows_and_columns(reports, pairs)
    [given, rest] = twinbench.core.options.take_pairs(pairs, {'names', 'metrics'});
    if ~isempty(rest) && any(strcmpi(rest(1), {'names', 'metrics'}))
        refuse('The option %s has no value.', rest{1});
    elseif ~isempty(rest)
        refuse('There is no option %s. Choose from: names, metrics.', ...
               twinbench.core.values.describe(rest{1}));
    end
    names = twinbench.core.values.as_cells(given.names)';
    keys = twinbench.core.values.as_cells(given.metrics);
    if ~iscellstr([names; keys'])
        refuse('Give names and metrics as text.');
    elseif isempty(names)
        names = cellfun(@(report) report.protocol, reports(:), 'UniformOutput', false);
    elseif numel(names) ~= numel(reports)
        refuse('Give a name for each report; got %s for %s.', ...
               twinbench.core.grammar.counted(numel(names), 'name'), ...
               twinbench.core.grammar.counted(numel(reports), 'report'));
    end
    if isempty(keys)
        keys = reports{1}.headline();
    end
    require_metrics(reports, keys);
end

function require_metrics(reports, keys)
    for key = keys
        has_it = cellfun(@(report) isKey(report.metrics, key{1}), reports);
        if ~any(has_it(:))
            refuse('No report has the metric %s. Give keys of their metrics.', key{1});
        elseif ~all(has_it(:))
            [one, other] = deal(reports{find(has_it, 1)}, reports{find(~has_it, 1)});
            refuse(['The reports were scored differently: %s has the metric %s, and %s does not. ', ...
                    'Make a table for each kind, or give metrics that all of them have.'], ...
                   one.signature, key{1}, other.signature);
        end
    end
end

function refuse(varargin)
    error('twinbench:tabulate:usage', varargin{:});
end

function text = cell_text(value, low, high)
    text = strrep(sprintf('%.4f', value), 'NaN', '-');
    if isfinite(low)
        text = sprintf('%s (%.4f, %.4f)', text, low, high);
    end
end

function lines = joined(cells, separator)
    lines = cellfun(@(row) strjoin(row, separator), num2cell(cells, 2), 'UniformOutput', false);
end

function texts = one_line(texts)
    texts = regexprep(texts, '[\r\n]', ' ');
end

function texts = markdown(texts)
    texts = regexprep(one_line(texts), '([\\`*_|<>\[\]&~$])', '\\$1');
end

function texts = latex(texts)
    % A backslash waits as a line break, of which none is left, so as not to be escaped twice.
    texts = regexprep(strrep(one_line(texts), '\', newline), '([&%$#_{}])', '\\$1');
    names = {newline, 'textbackslash'; '~', 'textasciitilde'; '^', 'textasciicircum'
             '<', 'textless'; '>', 'textgreater'; '|', 'textbar'; '[', 'lbrack'
             '*', 'textasteriskcentered'};
    for k = 1:size(names, 1)
        texts = strrep(texts, names{k, 1}, ['\', names{k, 2}, '{}']);
    end
end
