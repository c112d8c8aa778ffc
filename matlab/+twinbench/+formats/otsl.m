classdef otsl
    %OTSL The tokens in which docling's DocTags and several models write a table.

    methods (Static)

        function starts = find_starts(text)
            %FIND_STARTS Each place of a searchable text at which a table could start.
            found = twinbench.formats.stretches.find(text, ['<(?:', filled_tokens(), ')>']);
            starts = found(:, 1);
        end

        function stops = find_ends(text)
            %FIND_ENDS Each place of a searchable text at which a table ends.
            found = twinbench.formats.stretches.find(text, ['</otsl>|<nl>(?! *+\n? *+', any_token(), ')']);
            stops = found(:, 2);
        end

        function cells = read_otsl(text)
            %READ_OTSL The cells of one table. A token that continues a span is an empty cell under it.
            [token, texts] = regexp(regexprep(text, '<loc_[0-9]++>|</otsl>', ''), any_token(), 'match', ...
                                    'split');
            [token, texts, step] = deal(token(:), texts(2:end)', numel(texts) + 1);
            ends_row = strcmp(token, '<nl>');
            row = cumsum(ends_row);
            [token, texts, row] = deal(token(~ends_row), texts(~ends_row), row(~ends_row));
            column = twinbench.core.groups.place_in_run(row) - 1;
            [downwards, rightwards] = deal(column * step + row, row * step + column);
            [is_up, is_left, is_crossed] = ...
                deal(strcmp(token, '<ucel>'), strcmp(token, '<lcel>'), strcmp(token, '<xcel>'));
            runs = [run_after(is_up, downwards), run_after(is_left, rightwards)];
            crossed = [run_after(is_crossed, downwards), run_after(is_crossed, rightwards)];
            runs(all(crossed, 2), :) = crossed(all(crossed, 2), :);
            is_filled = ~(is_up | is_left | is_crossed);
            texts(~is_filled) = {''};
            cells = twinbench.formats.raw_cells.of_table([row, column], 1 + runs .* is_filled, texts);
        end

    end
end

function names = filled_tokens()
    names = 'fcel|ecel|ched|rhed|srow';
end

function pattern = any_token()
    pattern = ['<(?:', filled_tokens(), '|lcel|ucel|xcel|nl)>'];
end

function counts = run_after(marked, key)
    % Count the marked cells that follow each cell. Neighbours' keys differ by 1.
    [key, order] = sort(key);
    continues = marked(order) & diff([key(1); key]) == 1;
    counts = zeros(size(key));
    counts(order) = flipud(twinbench.core.groups.place_in_run(flipud(cumsum(~continues)))) - 1;
end
