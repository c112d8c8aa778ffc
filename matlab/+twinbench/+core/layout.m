classdef layout
    %LAYOUT Lay metrics out as plain text.

    methods (Static)

        function text = metrics_text(protocol, keys, values)
            %METRICS_TEXT Lay metrics out as plain text: a list, then the grids.
            %   Keys of the form row/column make a grid where two or more rows have the same columns.

            cells = arrayfun(@twinbench.core.layout.number_text, values, 'UniformOutput', false);
            row_of = regexp(keys, '^.+(?=/)', 'match', 'once');
            name_of = regexprep(keys, '^.*/', '');
            [row_names, row] = twinbench.core.groups.unique_stable(row_of);
            members = accumarray(row, (1:numel(keys))', [], @(k) {sort(k)'});
            headings = cellfun(@(k) strjoin(name_of(k), '/'), members, 'UniformOutput', false);
            headings(cellfun('isempty', row_names)) = {''};
            [grid_names, grid] = twinbench.core.groups.unique_stable(headings);

            blocks = {};
            listed = true(size(keys));
            for g = find(accumarray(grid, 1) > 1 & ~cellfun('isempty', grid_names))'
                places = vertcat(members{grid == g});
                listed(places) = false;
                blocks{end + 1} = grid_text(row_names(grid == g), name_of(places(1, :)), ...
                                            reshape(cells(places), size(places))); %#ok<AGROW>
            end
            if any(listed)
                list = twinbench.core.layout.aligned([{'metric', protocol}; keys(listed)', cells(listed)']);
                blocks = [{list}, blocks];
            end
            text = strjoin(blocks, [newline, newline]);
        end

        function text = number_text(value)
            %NUMBER_TEXT A metric as tables show it: whole, or with six decimals; '-' if it is undefined.

            text = '-';
            if ~isempty(value) && isfinite(value)
                % The last bits depend on the order of a sum, and must not decide how a value looks.
                text = regexprep(sprintf('%.6f', value), {'\.000000$', '^-0$'}, {'', '0'});
            end
        end

        function text = signed_text(change)
            %SIGNED_TEXT A change as tables show it: with its sign, or 0 if it would round to nothing.

            if ~isfinite(change)
                text = '-';
            elseif abs(change) < 5e-7
                text = '0';
            else
                text = sprintf('%+.6f', change);
            end
        end

        function text = interval_text(ends)
            %INTERVAL_TEXT An interval [low, high] as tables show it.

            text = '-';
            if all(isfinite(ends))
                text = strrep(sprintf('%.6f to %.6f', ends), '-0.000000', '0.000000');
            end
        end

        function text = resampling_text(how)
            %RESAMPLING_TEXT The line that says how intervals were made.

            text = sprintf('%.15g%% intervals from %s of %s, seed %d', 100 * how.confidence, ...
                           twinbench.core.grammar.counted(how.resamples, 'resample'), ...
                           twinbench.core.grammar.counted(how.units, how.unit), how.seed);
        end

        function text = aligned(cells)
            %ALIGNED A cell matrix of text with the first column flush left and the others flush right.

            widths = cellfun(@character_count, cells);
            padding = arrayfun(@blanks, max(widths, [], 1) - widths, 'UniformOutput', false);
            pieces = cell(size(cells, 1), 3 * size(cells, 2));
            pieces(:, [2, 4:3:end]) = padding;
            pieces(:, [1, 5:3:end]) = cells;
            pieces(:, 3:3:end) = {'  '};
            pieces(:, end) = {newline};
            pieces = pieces';
            text = [pieces{:}];
            text = text(1:end - 1);
        end

        function print_notes(notes, stream)
            %PRINT_NOTES Print a struct array of notes to standard error, or to the file id STREAM.

            if nargin < 2
                stream = 2;
            end
            for k = 1:numel(notes)
                fprintf(stream, 'note %s: %s\n', notes(k).code, notes(k).message);
            end
        end

    end
end

function text = grid_text(row_names, column_names, cells)
    most_rows = 100;
    shown = 1:min(numel(row_names), most_rows);
    text = twinbench.core.layout.aligned([{''}, column_names; row_names(shown), cells(shown, :)]);
    if numel(row_names) > most_rows
        text = sprintf('%s\nand %s', text, ...
                       twinbench.core.grammar.counted(numel(row_names) - most_rows, 'more row'));
    end
end

function count = character_count(text)
    bytes = twinbench.core.interpreter.to_utf8(text);
    count = sum(bytes < 128 | bytes >= 192);
end
