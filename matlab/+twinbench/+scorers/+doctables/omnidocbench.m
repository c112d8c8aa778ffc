classdef omnidocbench
    %OMNIDOCBENCH Find the tables of a text as OmniDocBench 1.5 does.

    methods (Static)

        function text = tidied(text)
            %TIDIED Delete images, and cut runs of spaces and of underscores to four, in char rows.
            text = twinbench.formats.pipe_tables.without_images(text);
            text = regexprep(text, {'     ++', '_____++'}, {'    ', '____'});
        end

        function [text, tables, latex_count] = find_html(text)
            %FIND_HTML A searchable text without fences and LaTeX tables, its HTML tables, and the LaTeX
            %   ones' count.
            for pattern = {'^```(?:markdown|html|latex)\n?', '```\n?(?![^\n])', '</?(?:html|body)>'}
                found = twinbench.formats.stretches.find(text, pattern{1});
                text = twinbench.formats.stretches.overwritten(text, found, '');
            end
            latex_count = 0;
            if any(strfind(text.ascii, '\begin{tab'))
                floats = twinbench.formats.stretches.find(text, ...
                                                          '\\begin\{table\}.*?(?:\\end\{table\}|(?![\s\S]))');
                floats = floats(ismember(floats(:, 2), strfind(text.ascii, '\end{table}') + 11), :);
                text = twinbench.formats.stretches.overwritten(text, floats, ' ');
                tabulars = outermost(text, '\\(?:begin|end)\{tabular\}', 'e');
                text = twinbench.formats.stretches.overwritten(text, min(tabulars + [0, 1], ...
                                                                         numel(text.ascii) + 1), ' ');
                latex_count = size(floats, 1) + size(tabulars, 1);
            end
            tables = outermost(text, '<table[^>]*+>?|</table>', '/');
        end

        function [text, tables, is_unsure] = find_pieces(text)
            %FIND_PIECES A searchable text without display maths, its pipe tables, and whether the tool
            %   may differ.
            [text, is_unsure] = without_display_maths(text);
            text = struct('codes', [text.codes, 10], 'ascii', [text.ascii, newline]);
            tables = zeros(0, 2);
            searched.ascii = text.ascii(1:max([strfind(text.ascii, ['|', newline]) + 1, 0]));
            pieces = twinbench.formats.stretches.find(searched, piece_pattern());
            if size(pieces, 1) < 2
                return
            end
            bars_alone = twinbench.formats.stretches.overwritten(text, pieces - [0, 1], '|');
            is_unsure = is_unsure || any(strfind(text.ascii, '<table')) || ...
                any(bars_alone.ascii(strfind(text.ascii, '<!--')) == '|') || ...
                ~isempty(regexp(bars_alone.ascii, '^(?>[^\n|]*?(?::|---))[^\n|]*+\|\|', 'once', ...
                                'lineanchors'));
            line_ends = cumsum(text.ascii' == newline);
            is_apart = [true; line_ends(pieces(2:end, 1)) > line_ends(pieces(1:end - 1, 2) - 1); true];
            tables = [pieces(is_apart(1:end - 1), 1), pieces(is_apart(2:end), 2)];
        end

        function [row_table, counts, texts, is_alone] = read_pieces(tables)
            %READ_PIECES What twinbench.formats.pipe_tables.read_rows gives. IS_ALONE marks the rows that
            %   are a piece by themselves.
            pieces = regexp(tables, piece_pattern(), 'match');
            table = twinbench.core.groups.expand([], cellfun('length', pieces));
            pieces = [cell(1, 0), pieces{:}];
            text = ['', pieces{:}];
            line_ends = twinbench.core.groups.where(text == newline);
            last_line = twinbench.core.groups.count_up_to(line_ends, cumsum(cellfun('length', pieces)));
            heights = diff([0; last_line], 1, 1);
            [piece, number] = twinbench.core.groups.expand(ones(size(heights)), heights);

            % A cell is a stretch that a bar starts and a bar ends.
            is_border = text == '|' | text == newline;
            is_bar = [false; reshape(text(is_border) == '|', [], 1); false];
            row = cumsum(~is_bar(1:end - 1, 1));
            is_row = [number ~= 2; false];
            is_cell = is_bar(1:end - 1, 1) & is_bar(2:end, 1) & is_row(row, 1);
            texts = twinbench.formats.stretches.split_at(text, is_border);
            texts = twinbench.formats.characters.trim(texts(is_cell, 1));
            counts = twinbench.core.groups.sum_by(row(is_cell), 1, numel(is_row));
            piece = piece(number ~= 2, 1);
            [row_table, counts, is_alone] = deal(table(piece, 1), counts(is_row, 1), heights(piece, 1) <= 2);
        end

    end
end

function pattern = piece_pattern()
    pattern = '\|.*?\|\n';
end

function [text, is_unsure] = without_display_maths(text)
    % An opener after the last closer is hidden, or each would start a search to the end.
    searched = text;
    for brackets = ['[('; '])']
        openers = strfind(searched.ascii, ['\', brackets(1)]);
        searched.ascii(openers(openers > max([strfind(searched.ascii, ['\', brackets(2)]), 0]))) = ' ';
    end
    maths = twinbench.formats.stretches.find(searched, '\$\$.*?\$\$|\\\[.*?\\\]|\$.*?\$|\\\(.*?\\\)');
    is_unsure = false;
    if ~isempty(maths)
        [first, second] = deal(text.ascii(maths(:, 1))', text.ascii(maths(:, 1) + 1)');
        is_bracketed = first == '\' & second == '[';
        written = twinbench.formats.stretches.cut_out(text, maths(is_bracketed, :));
        is_unsure = any(twinbench.formats.stretches.has_match(written, '\$|\\\('));
        is_display = is_bracketed | (first == '$' & second == '$' & maths(:, 2) - maths(:, 1) > 2);
        text = twinbench.formats.stretches.overwritten(text, maths(is_display, :), ' ');
    end
end

function found = outermost(text, pattern, end_mark)
    % Pair each end, whose second character is END_MARK, with the nearest open start.
    marks = twinbench.formats.stretches.find(text, pattern);
    is_end = text.ascii(marks(:, 1) + 1) == end_mark;
    [open_starts, stops] = deal(zeros(size(marks, 1), 1));
    depth = 0;
    for k = 1:numel(stops)
        if ~is_end(k)
            depth = depth + 1;
            open_starts(depth) = k;
        elseif depth > 0
            stops(open_starts(depth)) = marks(k, 2);
            depth = depth - 1;
        end
    end
    found = [marks(:, 1), stops];
    found = found(stops > 0 & stops == cummax(stops), :);
end
