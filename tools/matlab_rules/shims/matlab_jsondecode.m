function content = matlab_jsondecode(text)
    %MATLAB_JSONDECODE Equal keys in an object become KEY, KEY_1 and so on, as MATLAB is reported to do.
    content = jsondecode(text);
    if numel(strfind(jsonencode(content), ':')) == numel(strfind(text, ':'))
        return
    end
    [marks, stops] = regexp(text, '"(?:[^"\\]++|\\.)*+"|[{}:]', 'match', 'end');
    open_objects = {};
    added = 0;
    for k = 1:numel(marks)
        if strcmp(marks{k}, '{')
            open_objects{end + 1} = {};
        elseif strcmp(marks{k}, '}')
            open_objects(end) = [];
        elseif strcmp(marks{k}, ':')
            key = jsondecode(marks{k - 1});
            earlier = nnz(strcmp(key, open_objects{end}));
            open_objects{end}{end + 1} = key;
            if earlier > 0
                [quote, suffix] = deal(stops(k - 1) + added, sprintf('_%d', earlier));
                text = [text(1:quote - 1), suffix, text(quote:end)];
                added = added + numel(suffix);
            end
        end
    end
    content = jsondecode(text);
end
