function text = to_json(report)
    %TO_JSON A report as one JSON object, at full precision.
    %   TEXT = twinbench.to_json(REPORT) is the object that Python's report.to_json() and the
    %   command line's --json give. An undefined value is null.
    %
    %   See also twinbench.evaluate.

    if ~isa(report, 'twinbench.Report')
        error('twinbench:report:type', 'Give to_json a report from twinbench.evaluate, not %s.', ...
              twinbench.internal.describe(report));
    end
    common = twinbench.internal.catalog();
    notes = arrayfun(@note_json, report.notes', 'UniformOutput', false);
    keys = {'format', 'benchmark', 'protocol', 'options', 'signature', 'metrics', 'notes'};
    text = object(keys, ...
                  [numbers(common.report_format), quoted({report.benchmark, report.protocol}), ...
                   {options_json(report)}, quoted({report.signature}), ...
                   {object(report.ordered_keys, numbers(report.ordered_values)), list(notes)}]);
end

function text = note_json(note)
    text = object({'code', 'count', 'message'}, ...
                  [quoted({note.code}), numbers(note.count), quoted({note.message})]);
end

function text = options_json(report)
    % The catalog says which options are lists: a list of one looks like a scalar here.
    entry = twinbench.internal.catalog(report.benchmark);
    declared = entry.options(isfield(report.options, {entry.options.name}));
    texts = cell(size(declared));
    for k = 1:numel(declared)
        value = report.options.(declared(k).name);
        if islogical(value)
            items = {twinbench.internal.value_text(value)};
        elseif isnumeric(value)
            items = numbers(value);
        else
            items = quoted(cellstr(value));
        end
        texts{k} = items{1};
        if declared(k).type(end) == 's'
            texts{k} = list(items);
        end
    end
    text = object({declared.name}, texts);
end

function texts = numbers(values)
    % JSONENCODE would write very small values as 0.
    texts = regexp(sprintf('%.17g ', values), '\S+', 'match');
    texts(~isfinite(values)) = {'null'};
end

function texts = quoted(texts)
    texts = cellfun(@jsonencode, texts, 'UniformOutput', false);
end

function text = list(texts)
    text = ['[', strjoin(texts, ', '), ']'];
end

function text = object(keys, texts)
    members = [quoted(keys); texts];
    text = '{}';
    if ~isempty(members)
        text = sprintf('%s: %s, ', members{:});
        text = ['{', text(1:end - 2), '}'];
    end
end
