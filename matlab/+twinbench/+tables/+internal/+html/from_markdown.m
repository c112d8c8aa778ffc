function html = from_markdown(text)
    %FROM_MARKDOWN A pipe table as HTML, or an unclosed HTML table up to its code fence; else ''.

    html = '';
    fences = strfind(text, [newline, '```']);
    if isempty(fences) && ~any(text == '|')
        return
    end
    small = lower(char(min(double(text), 127)));
    first = min(strfind(small, '<table'));
    if ~isempty(first)
        if isempty(strfind(small, '</table')) && any(fences > first) %#ok<STREMP>
            html = text(1:min(fences(fences > first)) - 1);
        end
        return
    end
    lines = cut_at(text, text == newline);
    has_pipe = [cellfun(@(line) any(line == '|'), lines), false];
    for k = 1 + find(has_pipe(1:end - 1) & has_pipe(2:end))
        if all(ismember(lines{k}, sprintf('|:- \t\r'))) && ...
           ~any(cellfun('isempty', regexp(cells_of(lines{k}), '^:?-+:?$', 'once')))
            last = k + find(~has_pipe(k:end), 1) - 2;
            body = cellfun(@row_of, lines(k + 1:last), 'UniformOutput', false);
            if ~isempty(body)
                body = [{'<tbody>'}, body, {'</tbody>'}]; %#ok<AGROW>
            end
            html = ['<html><body><table><thead>', row_of(lines{k - 1}), '</thead>', body{:}, ...
                    '</table></body></html>'];
            return
        end
    end
end

function cells = cells_of(line)
    line = trimmed(line);
    is_border = line == '|' & [true, line(1:end - 1) ~= '\'];
    inner = 1 + is_border(1):numel(line) - is_border(end);
    cells = cellfun(@trimmed, cut_at(line(inner), is_border(inner)), 'UniformOutput', false);
    cells = strrep(cells, '\|', '|');
end

function row = row_of(line)
    row = ['<tr><td>', strjoin(cells_of(line), '</td><td>'), '</td></tr>'];
end

function parts = cut_at(text, is_cut)
    counts = diff([0, find(is_cut), numel(text) + 1]) - 1;
    parts = mat2cell(reshape(text(~is_cut), 1, []), 1, counts);
end

function text = trimmed(text)
    filled = find(text ~= 32 & text ~= 9 & text ~= 13);
    text = text(min(filled):max(filled));
end
