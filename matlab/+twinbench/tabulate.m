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

function [names, keys] = rows_and_columns(reports, pairs)
    [given, rest] = twinbench.core.options.take_pairs(pairs, {'names', 'metrics'});
    names = twinbench.core.values.as_cells(given.names)';
    keys = twinbench.core.values.as_cells(given.metrics);
    sound = isempty(rest) && ~isempty(reports) && iscellstr([names; keys']) && ...
        all(cellfun(@(report) isa(report, 'twinbench.Report'), reports));
    if sound && isempty(names)
        names = cellfun(@(report) report.protocol, reports(:), 'UniformOutput', false);
    end
    if sound && isempty(keys)
        keys = reports{1}.headline();
    end
    if ~sound || numel(names) ~= numel(reports) || ...
            ~all(cellfun(@(report) all(isKey(report.metrics, keys)), reports))
        error('twinbench:tabulate:usage', ...
              'Give one or more reports, a name for each, and metrics that all of them have.');
    end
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
