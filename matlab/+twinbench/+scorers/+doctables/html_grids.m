classdef html_grids
    %HTML_GRIDS Read the cells of HTML tables, whatever their markup, and write cells as HTML.

    methods (Static)

        function cells = read_html(tables)
            %READ_HTML The cells of texts that are each one table. A nested table is text of its cell.
            found = twinbench.formats.html_tags.scan(tables, false);
            [tags, total] = deal(found.tags, numel(tables));
            named = @(varargin) is_named(found, varargin);
            step = named('table') .* (1 - 2 * tags.is_end);
            before = cumsum(step) - step;
            first = (1:numel(step))' + 1 - twinbench.core.groups.place_in_run(tags.document);
            is_nested = before - before(first, 1) + (step > 0) > 1;
            is_space = named('br', 'p', 'div', 'li') | (is_nested & named('table', 'tr', 'td', 'th'));
            place = tags.place + cumsum(is_space) - is_space;
            is_character = true(numel(found.characters) + nnz(is_space), 1);
            is_character(place(is_space) + 1) = false;
            characters = repmat(int32(32), size(is_character));
            characters(is_character) = found.characters;
            table_end = found.document_end + ...
                cumsum(twinbench.core.groups.sum_by(tags.document, is_space, total));

            % Any tag of the table's own structure ends a cell.
            [tags.place, tags.is_td, tags.is_tr] = deal(place, named('td', 'th'), named('tr'));
            is_part = named('table', 'thead', 'tbody', 'tfoot', 'tr', 'td', 'th') & ~is_nested;
            tags = twinbench.core.groups.take(tags, is_part);
            following = [tags.place; Inf];
            tags.stop = min(following(2:end, 1), table_end(tags.document, 1));
            [is_cell, is_row] = deal(tags.is_td & ~tags.is_end, tags.is_tr & ~tags.is_end);
            last_other = cummax((1:numel(is_cell))' .* (is_cell | ~tags.is_td));
            is_in_row = [false; is_cell | is_row];
            is_in_row = is_in_row([0; last_other] + 1, 1);
            follows_in_row = is_in_row(1:end - 1, 1) & ~twinbench.core.groups.opens_run(tags.document);
            opens_row = is_row | (is_cell & ~follows_in_row);
            heights = twinbench.core.groups.sum_by(tags.document, opens_row, total);
            first_row = twinbench.core.groups.starts_of(heights);
            tags.row = cumsum(opens_row) - first_row(tags.document, 1);

            tags = twinbench.core.groups.take(tags, is_cell);
            counts = (tags.stop - tags.place) .* ~tags.is_empty;
            [~, index] = twinbench.core.groups.expand(tags.place + 1, counts);
            texts = twinbench.formats.characters.texts_of(characters(index), counts);
            rows_left = heights(tags.document, 1) - tags.row;
            [spans, is_odd] = twinbench.formats.raw_cells.sound_spans(tags.spans, rows_left);
            cells = twinbench.formats.raw_cells.of_table([tags.row, 0 * tags.row], spans, texts);
            [cells.table, cells.is_odd] = deal(tags.document, is_odd);
            % A table that is past a limit even so is never built, and needs no search for columns.
            is_large = twinbench.scorers.doctables.grids.too_large(cells, total, false);
            spans(is_large(cells.table), :) = 1;
            cells.place(:, 2) = twinbench.kit.html_cells.free_columns(cells.table, tags.row, spans, true);
        end

        function tables = write_grids(cells, total)
            %WRITE_GRIDS The shortest HTML of each of TOTAL grids.
            shape = twinbench.scorers.doctables.grids.shapes(cells.table, cells.place + cells.spans, total);
            first_row = twinbench.core.groups.starts_of(shape(:, 1));
            starts = repmat({'<td>'}, size(cells.texts));
            for k = twinbench.core.groups.where(any(cells.spans > 1, 2))'
                start = sprintf('<td colspan="%d" rowspan="%d">', cells.spans(k, [2, 1]));
                starts{k} = regexprep(start, ' ...span="1"', '');
            end
            texts = strrep(strrep(strrep(cells.texts, '&', '&amp;'), '<', '&lt;'), '>', '&gt;');
            counts = twinbench.core.groups.sum_by(first_row(cells.table, 1) + cells.place(:, 1), 1, ...
                                                  sum(shape(:, 1)));
            written = wrapped(texts, ones(size(texts)), starts, '</td>');
            tables = wrapped(wrapped(written, counts, {'<tr>'}, '</tr>'), shape(:, 1), {'<table>'}, ...
                             '</table>');
        end

        function tables = write_pipes(heights, counts, texts)
            %WRITE_PIPES Pipe tables as OmniDocBench writes them, given their rows and those rows' cells.
            written = wrapped(texts, ones(size(texts)), {'      <td colspan="1" rowspan="1">'}, ...
                              ['</td>', newline]);
            written = wrapped(written, counts, {['    <tr>', newline]}, ['    </tr>', newline]);
            starts = {['<table border="1" >', newline]; ['<table border="1" >', newline, newline]};
            tables = wrapped(written, heights, starts(1 + (heights == 0)), '</table>');
        end

    end
end

function marked = is_named(found, names)
    wanted = reshape(ismember(found.names, names), [], 1);
    marked = wanted(found.tags.name, 1);
end

function texts = wrapped(pieces, counts, before, after)
    % Join each group of COUNTS pieces. BEFORE is a cell with one text, or one for each group.
    texts = cell(0, 1);
    if isempty(counts)
        return
    end
    last = cumsum(counts + 2);
    parts = repmat({after}, last(end), 1);
    parts(last - counts - 1) = before;
    [~, index] = twinbench.core.groups.expand(last - counts, counts);
    parts(index) = pieces;
    through = cumsum(cellfun('length', parts));
    texts = mat2cell([parts{:}], 1, diff([0; through(last)]))';
end
