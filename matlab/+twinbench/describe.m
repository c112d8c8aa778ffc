function text = describe(benchmark)
    %DESCRIBE Print a benchmark's inputs, options and metric keys.
    %   twinbench.describe(BENCHMARK) prints what twinbench.evaluate takes for BENCHMARK, such as
    %   'nlvd' or one that was registered, and the keys of its report's metrics. Python and the
    %   command line print the same text.
    %
    %   twinbench.describe() lists the benchmarks.
    %
    %   TEXT = twinbench.describe(...) returns the text instead.
    %
    %   See also twinbench.evaluate, twinbench.benchmarks, twinbench.register.

    if nargin < 1
        names = twinbench.core.catalog.benchmarks()';
        titles = cellfun(@(name) getfield(twinbench.core.catalog.entry(name), 'title'), names, ...
                         'UniformOutput', false);
        described = section('Benchmarks', [names, titles]);
    else
        described = entry_text(twinbench.core.catalog.entry(benchmark));
    end
    if nargout > 0
        text = described;
    else
        fprintf('%s\n', described);
    end
end

function text = entry_text(entry)
    inputs = {'pred', entry.pred; 'gt', entry.gt};
    for form = twinbench.core.values.as_cells(entry.in_memory)
        inputs(end + 1, :) = {['in ', form{1}.language, '''s memory'], form{1}.help}; %#ok<AGROW>
    end
    options = [{entry.options.name}; arrayfun(@option_text, entry.options, 'UniformOutput', false)]';
    keys = {'not listed', 'The entry has no metric_keys. A report''s metrics show all that there are.'};
    metrics = twinbench.core.values.as_cells(entry.metric_keys);
    for k = 1:numel(metrics)
        keys(k, :) = {metrics{k}.key, metrics{k}.help};
    end
    summary = {'headline', strjoin(entry.headline', ', '); 'resampled unit', entry.unit};
    sections = {[entry.name, ': ', entry.title], section('Inputs', inputs), ...
                section('Options', options), section('Metric keys', keys), ...
                section('Intervals and tables', summary)};
    text = strjoin(sections, [newline, newline]);
end

function text = option_text(option)
    values = allowed_text(option);
    if ~isempty(option.default)
        default = twinbench.core.options.value_text(option.default);
        if ~isempty(option.environment)
            default = [option.environment, ' if set, else ', default];
        end
        values = [values, '; default: ', default];
    end
    text = ['(', values, ')', newline, option.help];
end

function text = allowed_text(option)
    if ~isempty(option.choices)
        listed = cellfun(@twinbench.core.options.value_text, ...
                         twinbench.core.values.as_cells(option.choices), 'UniformOutput', false);
        words = {'one', 'any'};
        text = [words{1 + endsWith(option.type, 's')}, ' of ', strjoin(listed, ', ')];
        return
    end
    kinds = {'boolean', 'true or false'; 'function', 'a function'; 'integer', 'a whole number'
             'integers', 'whole numbers'; 'number', 'a number'; 'path', 'a path'
             'texts', 'a list of text'; 'mapping', 'arrays by name, in code only'; option.type, option.type};
    text = kinds{find(strcmp(option.type, kinds(:, 1)), 1), 2};
    if ~isempty(option.min)
        text = [text, ' from ', twinbench.core.options.value_text(option.min)];
    end
    if ~isempty(option.max)
        text = [text, ' up to ', twinbench.core.options.value_text(option.max)];
    end
end

function text = section(heading, listed)
    [width, indent] = deal(80, 24);
    line_pattern = sprintf('[^ \\n][^\\n]{0,%d}(?![^ \\n])|[^ \\n]+', width - indent - 1);
    lines = {heading};
    for k = 1:size(listed, 1)
        label = ['  ', listed{k, 1}];
        % In Octave NUMEL counts bytes, and REGEXP characters.
        gap = indent - numel(regexp(label, '.', 'start'));
        wrapped = regexp(listed{k, 2}, line_pattern, 'match');
        if gap >= 2 && ~isempty(wrapped)
            label = [label, blanks(gap), wrapped{1}]; %#ok<AGROW>
            wrapped(1) = [];
        end
        indented = cellfun(@(one) [blanks(indent), one], wrapped, 'UniformOutput', false);
        lines = [lines, {label}, indented]; %#ok<AGROW>
    end
    text = strjoin(lines, newline);
end
