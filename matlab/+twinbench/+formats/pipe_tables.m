classdef pipe_tables
    %PIPE_TABLES Markdown's pipe tables, wherever they stand in a text.

    methods (Static)

        function found = find_pipe_tables(text)
            %FIND_PIPE_TABLES The stretch of each table in a searchable text.
            %   That is a line with a bar, a rule, and the next lines with a bar.
            found = zeros(0, 2);
            if any(text.ascii == '|')
                gap = '[ \t\x0B\f\r]*+';
                row = '(?=[^\n]*?(?<!\\)\|)[^\n]*+';
                dashes = [gap, ':?-++:?', gap];
                rule = ['(?=[^\n|]*+\|)', gap, '\|?', dashes, '(?:\|', dashes, ')*+\|?', gap, '(?![^\n])'];
                found = twinbench.formats.stretches.find(text, ['^', row, '\n', rule, '(?:\n', row, ')*+']);
            end
        end

        function [row_table, counts, texts] = read_rows(tables)
            %READ_ROWS Each row's table and number of cells, and all cells, trimmed but with their markup.
            [row_table, counts, texts] = deal(zeros(0, 1), zeros(0, 1), cell(0, 1));
            if isempty(tables)
                return
            end
            text = strjoin(tables(:)', newline);
            row_table = twinbench.core.groups.expand([], cellfun(@(one) nnz(one == newline), tables) + 1);
            text = twinbench.formats.characters.trim(twinbench.formats.stretches.split_at(text, ...
                                                                                          text == newline));
            text = regexprep(strjoin(text', newline), '^\||(?<!\\)\|$', '', 'lineanchors');
            is_border = text == newline | (text == '|' & [true, text(1:end - 1) ~= '\']);
            texts = twinbench.formats.characters.trim(twinbench.formats.stretches.split_at(text, is_border));
            row = cumsum([1, text(is_border) == newline])';

            number = twinbench.core.groups.place_in_run(row_table);
            has_text = twinbench.core.groups.sum_by(row, cellfun('length', texts), numel(number)) > 0;
            is_row = number > 2 | (number == 1 & has_text);
            counts = twinbench.core.groups.sum_by(row, 1, numel(number));
            [row_table, counts, texts] = deal(row_table(is_row, 1), counts(is_row, 1), texts(is_row(row), 1));
        end

        function texts = plain_texts(cells)
            %PLAIN_TEXTS The cells without their images, tags, emphasis and escapes.
            tag_rest = '(?![A-Za-z0-9_:.-])[^<>\n]*+>';
            inline = {['</?(?i:br|p|div|li)', tag_rest], ' '
                      ['</?(?i:b|i|u|s|em|strong|sup|sub|span|code|a|img)', tag_rest], ''
                      '\*\*(?! )([^*\n]++)(?<! )\*\*', '$1'
                      '^([*_`])((?:(?!\1)[^\n])++)\1$', '$2'
                      '\\([!-/:-@\[-`{-~])', '$1'};
            text = twinbench.formats.pipe_tables.without_images(strjoin(cells(:)', newline));
            text = regexprep(text, inline(:, 1), inline(:, 2), 'lineanchors');
            texts = twinbench.formats.stretches.split_at(text, text == newline);
            texts = twinbench.formats.characters.decode(texts(1:numel(cells), 1));
        end

        function text = without_images(text)
            %WITHOUT_IMAGES Delete each ![..](..) that lies within a line, in a char row or a cell of them.
            %   Where one is not closed, the rest of the line is kept without a search from each other one.
            text = regexprep(text, '!\[(?>[^\n]*?\]\()[^)\n]*+\)|(!\[[^\n]*+)', '$1');
        end

    end
end
