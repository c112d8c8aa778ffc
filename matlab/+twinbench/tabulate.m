function text = tabulate(reports, format, varargin)
    %TABULATE Reports as a table for a paper, with a row for each and the signatures to cite.
    %   TEXT = twinbench.tabulate(REPORTS, FORMAT) takes a report, a cell of reports of one
    %   benchmark, or a containers.Map of them by name. FORMAT is 'markdown' (the default) or 'latex'
    %   (with booktabs), to four decimals, or 'csv'.
    %
    %   TEXT = twinbench.tabulate(REPORTS, FORMAT, NAME, VALUE) sets:
    %       'names'    a name for each row. By default it is what tells the reports apart: the name
    %                  of the prediction or saved report, or of its folder; the protocol; if need be,
    %                  the options
    %       'metrics'  the keys of the columns; by default the headline metrics
    %
    %   See also twinbench.evaluate, twinbench.load_report, twinbench.plot.

    given = twinbench.analysis.naming.own_options(varargin, {'names', 'metrics'}, 'tabulate:usage');
    [reports, names] = twinbench.analysis.naming.named_reports(reports, given.names, 'tabulate:usage');
    if isempty(names)
        names = twinbench.analysis.naming.default_names(reports);
    end
    if nargin < 2
        format = [];
    end
    declared = struct('name', 'format', 'type', 'text', 'default', 'markdown', 'min', [], ...
                      'max', [], 'environment', [], 'choices', {{'csv', 'markdown', 'latex'}});
    chosen = twinbench.core.options.resolve_options(declared, {'format', format});
    keys = column_keys(reports, given.metrics);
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

function keys = column_keys(reports, given)
    keys = twinbench.analysis.naming.texts_of(given);
    if ~iscellstr(keys)
        refuse('Give the metrics as text.');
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
