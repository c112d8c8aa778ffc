function text = json_text(value)
    %JSON_TEXT A value as JSON, at full precision.
    %   A scalar struct is an object, a cell or a numeric vector a list, and [] or NaN null. A
    %   struct whose only fields are keys and values is an object with those keys, which need not be
    %   valid field names.

    if ischar(value)
        text = jsonencode(value);
    elseif isstruct(value) && isequal(fieldnames(value), {'keys'; 'values'})
        text = object(value.keys, value.values);
    elseif isstruct(value)
        text = object(fieldnames(value), struct2cell(value));
    elseif islogical(value)
        text = twinbench.internal.value_text(value);
    elseif iscell(value) || numel(value) > 1
        text = ['[', strjoin(each(value), ', '), ']'];
    elseif isempty(value)
        text = 'null';
    else
        text = char(each(value));
    end
end

function texts = each(values)
    if iscell(values)
        texts = cellfun(@twinbench.internal.json_text, reshape(values, 1, []), ...
                        'UniformOutput', false);
    else
        % JSONENCODE would write very small values as 0.
        texts = regexp(sprintf('%.17g ', values), '\S+', 'match');
        texts(~isfinite(values)) = {'null'};
    end
end

function text = object(keys, values)
    text = '{}';
    if ~isempty(keys)
        keys = cellfun(@jsonencode, reshape(keys, 1, []), 'UniformOutput', false);
        members = [keys; each(values)];
        text = sprintf('%s: %s, ', members{:});
        text = ['{', text(1:end - 2), '}'];
    end
end
