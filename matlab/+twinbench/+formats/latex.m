classdef latex
    %LATEX LaTeX's tabular, as models and exporters write it.

    methods (Static)

        function [found, is_end] = find_borders(text)
            %FIND_BORDERS Each begin, with its arguments, and each end of a tabular in a searchable text.
            found = zeros(0, 2);
            if any(strfind(text.ascii, '\begin{tabular'))
                known = patterns();
                found = twinbench.formats.stretches.find(text, ...
                                                         ['^%[^\n]*+|', known.begin, '|', known.finish]);
                found = found(text.ascii(found(:, 1)) ~= '%', :);
            end
            is_end = reshape(text.ascii(found(:, 1) + 1) == 'e', [], 1);
        end

        function cells = read_latex(text)
            %READ_LATEX The cells of one table, from its begin to its end, if it has one.
            known = patterns();
            text = char(twinbench.formats.characters.single_spaced({regexprep(text, '\n%[^\n]*+', '')}));
            pattern = [known.begin, '|', known.finish, '|', known.rule, '|\\\\(?:', known.option, ...
                       ')?|\\[ -~]|[{}&]'];
            [tokens, gaps] = regexp(text, pattern, 'match', 'split');
            [begins, ends] = deal(strncmp(tokens, '\begin', 6), strncmp(tokens, '\end', 4));
            ends_row = strncmp(tokens, '\\', 2);
            % The table's own begin opens level 1. A stray } does not lead below it.
            level = cumsum((begins | strcmp(tokens, '{')) - (ends | strcmp(tokens, '}')));
            is_border = level == cummin(level) & (ends_row | strcmp(tokens, '&'));
            tokens(cellfun('length', tokens) > 2 & ~ends_row) = {''};
            tokens(is_border) = {newline};
            text = interleaved(gaps, tokens);
            texts = twinbench.formats.stretches.split_at(text, text == newline);
            row = cumsum([0, ends_row(is_border)])';
            if nnz(row == row(end)) == 1 && all(texts{end} == ' ')
                [row, texts] = deal(row(1:end - 1, 1), texts(1:end - 1, 1));
            end

            spans = ones(numel(row), 2);
            for k = twinbench.core.groups.where(~cellfun('isempty', strfind(texts, '\multi')))' %#ok<STRCL1>
                [spans(k, :), texts{k}] = spanned(texts{k}, known);
            end
            [spans, is_odd] = twinbench.formats.raw_cells.sound_spans(spans, max([row; 0]) + 1 - row);
            before = cumsum(spans(:, 2)) - spans(:, 2);
            column = before - cummax(before .* twinbench.core.groups.opens_run(row));
            text = plain(strjoin(texts', newline));
            texts = twinbench.formats.stretches.split_at(text, text == newline);
            cells = twinbench.formats.raw_cells.of_table([row, column], spans, texts(1:numel(row)));
            cells.is_odd = is_odd;
        end

    end
end

function known = patterns()
    % With a bound on the nesting, and no [ inside an option, a search that fails does so quickly.
    deepest_group = 8;
    group = ['\s*+', repmat('\{(?:[^{}\\]++|\\.|', 1, deepest_group), '\\.', ...
             repmat(')*+\}', 1, deepest_group)];
    known.option = '\[[^\[\]]*+\]';
    known.begin = ['\\begin\{tabular(?:\}|[*x]\}', group, ')(?:\s*+', known.option, ')?', group];
    known.finish = '\\end\{tabular[*x]?\}';
    known.rule = ['\\(?:hline|toprule|midrule|bottomrule)(?![A-Za-z])', ...
                  '|\\(?:cline|cmidrule(?:\s*+\([^()]*+\))?)', group];
    known.span = ['\\(?:multicolumn|multirow(?:\s*+', known.option, ')?)\s*+\{([^{}]*+\})(?:\s*+\*|', ...
                  group, ')\s*+\{'];
end

function [spans, text] = spanned(text, known)
    % A cell's rowspan and colspan, and the text after the commands that give them.
    spans = [NaN, NaN];
    while true
        [command, number] = regexp(text, ['^ *+', known.span], 'match', 'tokens', 'once');
        side = 1 + strncmp(strtrim(command), '\multicolumn', 12);
        if isempty(command) || ~isnan(spans(side))
            break
        end
        spans(side) = 0;
        if ~isempty(regexp(number{1}, '^ ?\+?[0-9]++ ?\}', 'once'))
            spans(side) = sscanf(number{1}, '%f', 1);
        end
        text = text(numel(command) + 1:end);
    end
    spans(isnan(spans)) = 1;
end

function text = plain(text)
    % The text that the cells, one on each line, stand for.
    maths = '\$(?:[^$\\\n]++|\\[^\n])*+\$';
    command = '\\(?:textbf|textit|emph|underline|text|textsuperscript|textsubscript|makecell)(?![A-Za-z])';
    [tokens, gaps] = regexp(text, [maths, '|', command, '|\\[ -~]|[{}~&]'], 'match', 'split');
    vanishes = (strncmp(tokens, '\', 1) & cellfun('length', tokens) > 2) | strcmp(tokens, '{') | ...
        strcmp(tokens, '}');
    tokens(strcmp(tokens, '~') | strcmp(tokens, '&') | strcmp(tokens, '\\')) = {' '};
    tokens(vanishes) = {''};
    for character = '&%$#_{}'
        tokens(strcmp(tokens, ['\', character])) = {character};
    end
    text = interleaved(gaps, tokens);
end

function text = interleaved(gaps, tokens)
    pieces = [gaps; [tokens, {''}]];
    text = ['', pieces{:}];
end
