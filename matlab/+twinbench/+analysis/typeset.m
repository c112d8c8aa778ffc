classdef typeset
    %TYPESET Write a table's numbers in a format, in which users' text stays text.
    %   DIGITS is a struct of percent, true or false, and decimals, where [] is four, or all in CSV.

    methods (Static)

        function text = as_csv(sheet, digits)
            %AS_CSV The numbers, with the ends of any intervals in columns of their own.
            [scores, ends] = deal(cell(2, 0));
            for k = 1:numel(sheet.headings)
                numbers = arrayfun(@(one) csv_numbers(one, digits), sheet.cells(:, k), ...
                                   'UniformOutput', false);
                numbers = vertcat(numbers{:});
                name = sheet.headings{k};
                scores(:, end + 1) = {name; numbers(:, 1)}; %#ok<AGROW>
                if any(isfinite(numbers(:, 2)))
                    ends(:, end + (1:2)) = {[name, ' low'], [name, ' high']; numbers(:, 2), numbers(:, 3)};
                end
            end
            content = [sheet.before, scores, ends, sheet.after];
            text = twinbench.formats.output.csv_text(content(1, :), content(2, :));
        end

        function text = as_text(sheet, digits)
            %AS_TEXT Aligned columns, which have no bold.
            texts = grid_of(sheet, digits, @(texts) texts, {'', ''}, '-');
            text = whole([{twinbench.core.layout.aligned(texts); ''}; footnotes(sheet, digits)]);
        end

        function text = as_markdown(sheet, digits)
            %AS_MARKDOWN A table with pipes, and the footnotes as a block of code.
            texts = grid_of(sheet, digits, @(texts) markdown(texts), {'**', '**'}, '-');
            lines = strcat({'| '}, joined(texts, ' | '), {' |'});
            text = whole([lines(1); {['|---|', repmat('---:|', 1, numel(sheet.headings))]}; lines(2:end); {''}
                          strcat({'    '}, footnotes(sheet, digits))]);
        end

        function text = as_latex(sheet, digits)
            %AS_LATEX A tabular for booktabs, with the footnotes as comments above it.
            texts = grid_of(sheet, digits, @(texts) latex(texts), {'\textbf{', '}'}, '$-$');
            lines = strcat(joined(texts, ' & '), {' \\'});
            if sheet.closing
                lines = [lines(1:end - sheet.closing); {'\midrule'}; lines(end - sheet.closing + 1:end)];
            end
            text = whole([strcat({'% '}, footnotes(sheet, digits))
                          {['\begin{tabular}{l', repmat('r', 1, numel(sheet.headings)), '}']; '\toprule'}
                          lines(1); {'\midrule'}; lines(2:end); {'\bottomrule'; '\end{tabular}'}]);
        end

    end
end

function numbers = csv_numbers(one, digits)
    numbers = [one.value, one.ends];
    if isempty(digits.decimals)
        numbers(1) = max(one.value, one.stand_in);  % at most one of them is not NaN
    elseif ~strcmp(one.role, 'p')
        numbers = arrayfun(@(value) str2double(number(one, value, digits)), numbers);
    end
end

function texts = grid_of(sheet, digits, escape, bold, minus_sign)
    cells = sheet.cells;
    texts = cell(size(cells));
    if ~isempty(cells)
        % By the digits shown, since a reader cannot see why one of two equal numbers is bold.
        merit = arrayfun(@(one) one.sense * str2double(number(one, one.value, digits)), cells(:));
        competes = isfinite(merit) & [cells.sense]' ~= 0;
        [~, contest] = twinbench.core.groups.unique_stable({cells.rivals});
        merit(~competes) = -Inf;
        best = accumarray(contest, merit, [], @max);
        rivals = accumarray(contest, double(competes));
        is_best = competes & rivals(contest) > 1 & merit == best(contest);
        wrappings = {{'', ''}, bold};
        for k = 1:numel(cells)
            texts{k} = cell_text(cells(k), digits, wrappings{1 + is_best(k)}, minus_sign);
        end
    end
    texts = [escape(one_line([{sheet.corner}, sheet.headings])); escape(one_line(sheet.labels)), texts];
end

function lines = footnotes(sheet, digits)
    quoted = cellfun(@(words, one) [words, ' ', cell_text(one, digits, {'', ''}, '-')], ...
                     sheet.quoted(:, 1), sheet.quoted(:, 2), 'UniformOutput', false);
    lines = one_line([quoted; sheet.footnotes]);
end

function text = cell_text(one, digits, wrapping, minus_sign)
    shown = @(value) strrep(number(one, value, digits), '-', minus_sign);
    text = '-';
    if isfinite(one.value)
        text = [wrapping{1}, shown(one.value), wrapping{2}];
        if isfinite(one.ends(1))
            text = [text, ' (', shown(one.ends(1)), ', ', shown(one.ends(2)), ')'];
        end
    end
end

function text = number(one, value, digits)
    decimals = digits.decimals;
    if isempty(decimals)
        decimals = 4;
    end
    if strcmp(one.role, 'p')
        % No p-value is 0, so a small one shows its first digit.
        decimals = max(4, -floor(log10(value)));
    elseif isfinite(one.percent) && digits.percent
        value = value * one.percent;
    elseif isnan(one.percent) && value == round(value)
        decimals = 0;  % a count
    end
    % The last bits depend on the order of a sum, and must not decide which way a half goes.
    guard_digits = 8;
    value = str2double(sprintf('%.*f', decimals + guard_digits, value));
    text = regexprep(sprintf('%.*f', decimals, value), '^-(?=[0.]+$)', '');
    if strcmp(one.role, 'change') && str2double(text) > 0
        text = ['+', text];
    end
end

function text = whole(lines)
    text = [strjoin(lines', newline), newline];
end

function lines = joined(texts, separator)
    lines = cellfun(@(row) strjoin(row, separator), num2cell(texts, 2), 'UniformOutput', false);
end

function texts = one_line(texts)
    for k = 1:numel(texts)
        codes = double(texts{k});
        texts{k}(codes < 32 | codes == 127) = ' ';
    end
end

function texts = markdown(texts)
    texts = regexprep(texts, '([\\`*_|<>\[\]&~$])', '\\$1');
end

function texts = latex(texts)
    % A backslash waits as a line break, of which none is left, so as not to be escaped twice.
    texts = regexprep(strrep(texts, '\', newline), '([&%$#_{}])', '\\$1');
    names = {newline, 'textbackslash'; '~', 'textasciitilde'; '^', 'textasciicircum'
             '<', 'textless'; '>', 'textgreater'; '|', 'textbar'; '[', 'lbrack'
             '*', 'textasteriskcentered'; '`', 'textasciigrave'};
    for k = 1:size(names, 1)
        texts = strrep(texts, names{k, 1}, ['\', names{k, 2}, '{}']);
    end
    % TeX would join two hyphens into a dash.
    texts = regexprep(texts, '-(?=-)', '-{}');
end
