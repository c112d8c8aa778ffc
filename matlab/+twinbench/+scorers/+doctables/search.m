classdef search
    %SEARCH Find the tables in HTML, OTSL and LaTeX that a text holds, as the strict protocol does.
    %   Every search here and in omnidocbench takes linear time, since models repeat themselves.

    methods (Static)

        function numbers = forms()
            %FORMS The forms of a table. A ready one came as cells, and not in a text.
            numbers = struct('html', 1, 'otsl', 2, 'latex', 3, 'pipes', 4, 'ready', 5);
        end

        function text = without_reasoning(text)
            %WITHOUT_REASONING Delete a model's thinking, also where its start or end is missing, and
            %   then the comments, from a char row.
            text = regexprep(text, '<think>.*?(?:</think>|(?![\s\S]))', '');
            text = text(max([strfind(text, '</think>') + numel('</think>'), 1]):end);
            text = twinbench.formats.stretches.deleted_between(text, '<!--', '-->');
        end

        function found = find_embedded(text)
            %FIND_EMBEDDED A row for each table of a searchable text: its start, its stop, its form, and 1
            %   if it lacks its end.
            form = twinbench.scorers.doctables.search.forms();
            pattern = '</?(?i:table)(?![\w:.-])(?:[^>=]++|=\s*+(?:"[^"]*+"|''[^'']*+'')?+)*+>?';
            tags = twinbench.formats.stretches.find(text, pattern);
            [borders, is_latex_end] = twinbench.formats.latex.find_borders(text);
            ascii = [text.ascii, '.']';
            is_end = ascii(tags(:, 1) + 1) == '/';
            visible = find(ascii ~= ' ' & (ascii < 9 | ascii > 13));
            following = ascii(visible(1 + twinbench.core.groups.count_up_to(visible, tags(:, 2) - 1)));
            html = twinbench.core.groups.where(~is_end & following == '<');
            latex = twinbench.core.groups.where(~is_latex_end);
            otsl = twinbench.formats.otsl.find_starts(text);
            starts = [tags(html, 1), form.html + 0 * html, html
                      borders(latex, 1), form.latex + 0 * latex, latex
                      otsl, form.otsl + 0 * otsl, otsl];
            found = zeros(0, 4);
            if isempty(starts)
                return
            end
            marks = {[tags, is_end], [], [borders, is_latex_end]};
            fences = twinbench.formats.stretches.find(text, '^ *+```');
            starts = sortrows(starts);
            limits = next_after(starts(:, 1), fences(:, 1), numel(ascii));
            otsl_ends = next_after(starts(:, 1), twinbench.formats.otsl.find_ends(text), Inf);

            found = zeros(size(starts, 1), 4);
            done = 1;
            for k = 1:numel(limits)
                if starts(k, 1) >= done
                    own = starts(k, 2);
                    if own == form.otsl
                        done = min(otsl_ends(k), limits(k));
                        is_closed = done == otsl_ends(k);
                    else
                        [done, is_closed] = end_of(text, marks{own}, starts(k, 3), limits(k), ...
                                                   own == form.html);
                    end
                    found(k, :) = [starts(k, 1), done, own, ~is_closed];
                end
            end
            found = found(found(:, 1) > 0, :);
        end

    end
end

function found = next_after(places, sorted, last)
    sorted = [sorted; last];
    found = sorted(1 + twinbench.core.groups.count_up_to(sorted(1:end - 1), places));
end

function [stop, is_closed] = end_of(text, marks, k, limit, is_html)
    % Follow the nesting from mark K to where its table stops, and tell if an end closes it.
    depth = 1;
    stop = limit;
    for n = k + 1:size(marks, 1)
        if marks(n, 2) > limit
            break
        elseif is_html && depth == 1 && ~marks(n, 3)
            between = text.ascii(marks(n - 1, 2):marks(n, 1) - 1);
            last = regexpi(between, '^.*<(/?(?:t[dhr]|thead|tbody|tfoot))(?![\w:.-])', 'tokens', 'once');
            is_in_cell = (isempty(last) && n > k + 1) || any(strcmpi(last, 'td') | strcmpi(last, 'th'));
            if ~is_in_cell
                stop = marks(n, 1);
                break
            end
        end
        depth = depth + 1 - 2 * marks(n, 3);
        if depth == 0
            stop = marks(n, 2);
            break
        end
    end
    is_closed = depth == 0;
end
