classdef markdown
    %MARKDOWN The HTML that an answer in Markdown stands for.

    methods (Static)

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
            [rules, lasts, lines] = pipe_tables(text);
            if isempty(rules)
                return
            end
            body = as_rows(lines(rules(1) + 1:lasts(1)));
            if ~isempty(body)
                body = ['<tbody>', body, '</tbody>'];
            end
            html = ['<html><body><table><thead>', as_rows(lines(rules(1) - 1)), '</thead>', body, ...
                    '</table></body></html>'];
        end

        function count = count_pipe_tables(text)
            %COUNT_PIPE_TABLES Count the pipe tables of a text.
            count = 0;
            if any(text == '|') && any(text == newline)
                count = numel(pipe_tables(text));
            end
        end

    end
end

function [rules, lasts, lines] = pipe_tables(text)
    % Each table's rule line and last line, as places in LINES.
    is_break = text == newline;
    lines = mat2cell(text(1, ~is_break), 1, diff([0, find(is_break), numel(text) + 1]) - 1);
    has_pipe = false(1, numel(lines) + 1);
    line = 1 + cumsum(is_break);
    has_pipe(line(text == '|')) = true;
    rules = 1 + find(has_pipe(1:end - 1) & has_pipe(2:end));
    pattern = blanked('^_\|?+_:?-++:?_(?:\|_:?-++:?_)*+\|?_$');
    rules = rules(~cellfun('isempty', regexp(lines(rules), pattern, 'once')));
    % A table runs to the next line with no bar, and a further rule in it is a row.
    gaps = find(~has_pipe);
    gaps_before = cumsum(~has_pipe);
    rules = rules(twinbench.core.groups.opens_run(gaps_before(rules)));
    lasts = gaps(gaps_before(rules) + 1) - 1;
end

function html = as_rows(lines)
    html = '';
    if ~isempty(lines)
        % In x<y no tag starts; left as it is, it would swallow the end of its cell.
        lines = regexprep(lines, '<(?=[A-Za-z/!])(?![^<>|]*>)', '&lt;');
        lines = regexprep(lines, blanked('^_\|?+_'), '', 'once');
        lines = regexprep(lines, blanked('(?<![ \t\r])_(?:(?<!\\)\|_)?$'), '', 'once');
        html = ['<tr><td>', strjoin(lines, '</td></tr><tr><td>'), '</td></tr>'];
        html = regexprep(html, blanked('(?:(?<![ \t\r])_)?(?<!\\)\|_'), '</td><td>');
        html = strrep(html, '\|', '|');
    end
end

function pattern = blanked(pattern)
    % An underscore stands for any blanks.
    pattern = strrep(pattern, '_', '[ \t\r]*+');
end
