classdef markup_faults
    %MARKUP_FAULTS Find the faults of tables whose tags are scored too, and mend one kind in their markup.
    %   A table's frame is its elements that are neither rows nor cells nor inside those, such as thead.
    %
    %   LAYOUT has the markup, each table's element in roots, each cell's in cell, and those of the frames
    %   in frame, with their frame_table. For each row, row has what opens it (a tr, a cell that is in no
    %   tr, or 0 if only a span reaches it), and group the last tag of the frame before it, as a token.

    methods (Static)

        function [faults, layout, differs] = find_faults(markup, roots, reads_text, tells_th, choice)
            %FIND_FAULTS Compare the tables below the n-by-2 ROOTS, and mark the cells whose markup differs.
            %   That is a cell in another group of rows than its partner or, if it TELLS_TH, of another name.
            [cells, layout] = lay_out(markup, reshape(roots', [], 1));
            faults = twinbench.kit.grid_faults.find_faults(cells, reads_text, choice);
            [lines, name] = deal(faults.lines{1}, markup.name(layout.cell, 1));
            is_tr = [false; markup.named('tr')];
            style = [0; 2 * layout.group + is_tr(layout.row + 1, 1)];
            style = twinbench.kit.table_pairs.by_pair(style, lines.own + 1);
            row_differs = style(:, 1) ~= style(:, 2) & all(style > 0, 2);
            is_renamed = faults.partner > 0 & name ~= name(max(faults.partner, 1), 1) & tells_th;
            differs = row_differs(lines.start, 1) | is_renamed;
            frames = twinbench.core.groups.sum_by(layout.frame_table, 1, numel(roots));
            code = twinbench.kit.grid_faults.codes();
            faults.has(:, code.header) = frames(1:2:end) ~= frames(2:2:end);
            faults.has(ceil(cells.table(differs) / 2), code.header) = true;
        end

        function [made, roots] = mend(faults, layout, kind, pairs)
            %MEND The marked PAIRS with this KIND put right, as new markup, and their two roots in it.
            %   The new tokens are pieces of the old, in the order of four keys: the table, the place in the
            %   frame, the row, and the place in the row.
            [markup, lines] = deal(layout.markup, faults.lines{1});
            code = twinbench.kit.grid_faults.codes();
            side = 1 + (kind ~= code.header);
            [anchor, opener] = anchors(faults, layout, side);
            is_tr = [false; markup.named('tr')];
            has_line = twinbench.kit.grid_faults.mended_lines(faults, kind, 1);
            line = twinbench.core.groups.where(has_line & pairs(lines.pair, 1) & is_tr(opener + 1, 1));
            frame_pair = ceil(layout.frame_table / 2);
            is_kept = mod(layout.frame_table - side, 2) == 0 & pairs(frame_pair, 1);
            [frame, frame_table] = deal(layout.frame(is_kept, 1), 2 * frame_pair(is_kept, 1));

            [cells, copied] = twinbench.kit.grid_faults.mend(faults, kind, pairs);
            is_pred = mod(cells.table, 2) == 0;
            [copied, table] = deal(copied(is_pred, 1), cells.table(is_pred, 1));
            kept = twinbench.core.groups.where(has_line);
            first = twinbench.core.groups.count_below(lines.pair(kept), 1:numel(pairs)) + 1;
            row = kept(first(table / 2, 1) + cells.place(is_pred, 1), 1);
            partner = faults.partner(copied, 1);
            takes_partner = mod(faults.cells.table(copied, 1) - side, 2) == 1 & partner > 0;
            [content, tag] = deal(layout.cell(copied, 1));
            tag(takes_partner) = layout.cell(partner(takes_partner));

            truth = 2 * twinbench.core.groups.where(pairs) - 1;
            [start, stop, root] = deal(markup.open, markup.close, layout.roots(truth, 1));
            [in_row, last] = deal(3 * (1:numel(table))', 3 * numel(table) + numel(lines.pair) + 3);
            [of_line, tr] = deal([2 * lines.pair(line, 1), anchor(line, 1), line], opener(line, 1));
            of_cell = [table, anchor(row, 1), row];
            inside = start(content, 1) + 1;
            pieces = [part(truth, 0, 0, 0, start(root, 1), stop(root, 1) + 1 - start(root, 1))
                      part(frame_table, start(frame, 1), last, 0, start(frame, 1), 1)
                      part(frame_table, stop(frame, 1), last, 0, stop(frame, 1), 1)
                      part(of_line, 0, start(tr, 1), 1)
                      part(of_line, last, stop(tr, 1), 1)
                      part(of_cell, in_row, start(tag, 1), 1)
                      part(of_cell, in_row + 1, inside, stop(content, 1) - inside)
                      part(of_cell, in_row + 2, stop(tag, 1), 1)];
            spans = cells.spans(is_pred, :);
            [written, is_changed] = deal(markup.spans(content, :), spans ~= faults.cells.spans(copied, :));
            written(is_changed) = spans(is_changed);

            [~, order] = sortrows(pieces(:, 1:4));
            [columns, characters, piece] = pieced_together(markup, pieces(order, 5), pieces(order, 6));
            % The start tags of the cells are the third part from the end.
            own = order(piece) - (numel(order) - 3 * numel(table));
            is_cell = own >= 1 & own <= numel(table);
            columns.spans(is_cell, :) = written(own(is_cell), :);
            made = twinbench.formats.Markup(columns, characters);
            roots = reshape(find(twinbench.core.groups.opens_run(pieces(order(piece), 1))), 2, [])';
        end

        function text = outline(faults, layout, table)
            %OUTLINE The tags of a TABLE's frame with the numbers of rows between, and of its th cells.
            most_outlined = 30;
            [markup, frame] = deal(layout.markup, layout.frame(layout.frame_table == table, 1));
            places = sort([markup.open(frame, 1); markup.close(frame, 1)]);
            places = places(1:min(end, most_outlined), 1);
            row = layout.row(twinbench.core.groups.expand([], faults.cells.shape(:, 1)) == table, 1);
            between = diff([0; twinbench.core.groups.count_up_to(markup.open(row(row > 0)), places)]);
            [tokens, words] = deal(double(markup.tokens(places)) - markup.first_tag, {});
            for k = 1:numel(places)
                if between(k) > 0
                    words{end + 1} = sprintf('%d tr', between(k)); %#ok<AGROW>
                end
                name = markup.names{floor(tokens(k) / 2)};
                words{end + 1} = ['<', repmat('/', 1, mod(tokens(k), 2)), name, '>']; %#ok<AGROW>
            end
            [text, is_th] = deal(strjoin(words, ' '), markup.named('th'));
            heads = nnz(is_th(layout.cell(faults.cells.table == table)));
            if heads > 0
                text = sprintf('%s, with %d th', text, heads);
            end
        end

    end
end

function pieces = part(first, varargin)
    % Set the columns side by side. A single number stands for a whole column.
    others = cellfun(@(column) column + zeros(size(first, 1), 1), varargin, 'UniformOutput', false);
    pieces = [first, others{:}];
end

function [cells, layout] = lay_out(markup, roots)
    % Place the cells, whose texts keep their tags. As in TEDS, a nested table is such text.
    [table, element] = twinbench.core.groups.expand(roots, markup.sizes(roots));
    [is_cell, is_tr, total] = deal(markup.named('td', 'th'), markup.named('tr'), numel(roots));
    [is_cell, is_tr] = deal(is_cell(element, 1), is_tr(element, 1));
    ends = markup.close(element, 1) + table * numel(markup.tokens);
    kept = cummax(ends .* is_cell) <= ends;
    is_loose = is_cell(kept, 1) & cummax(ends(kept, 1) .* is_tr(kept, 1)) < ends(kept, 1);
    [table, element] = deal(table(kept, 1), element(kept, 1));
    [is_cell, is_tr] = deal(is_cell(kept, 1), is_tr(kept, 1));
    opens = is_tr | (is_loose & twinbench.core.groups.opens_run(is_loose));
    heights = twinbench.core.groups.sum_by(table, opens, total);
    first = twinbench.core.groups.starts_of(heights);
    row = cumsum(opens) - first(table, 1);

    [own, owner] = deal(element(is_cell, 1), table(is_cell, 1));
    spans = max(markup.spans(own, :), 1);
    covered = twinbench.core.groups.sum_by(owner, prod(spans, 2), total);
    spans(covered(owner) > twinbench.core.catalog.limit('grid_slots'), :) = 1;
    place = [row(is_cell, 1), twinbench.kit.html_cells.free_columns(owner, row(is_cell, 1) + 1, spans)];
    start = markup.open(own, 1) + 1;
    count = markup.close(own, 1) - start;
    cells = twinbench.kit.html_cells.make_cells(owner, place, spans, markup.tokens, count, total);
    cells.text_start = start;
    cells.shape(:, 1) = max(cells.shape(:, 1), heights);

    [frame, frame_table] = deal(element(~is_cell & ~is_tr, 1), table(~is_cell & ~is_tr, 1));
    tags = sort([markup.open(frame, 1); markup.close(frame, 1)]);
    first = twinbench.core.groups.starts_of(cells.shape(:, 1));
    line = first(table(opens, 1), 1) + row(opens, 1);
    [opener, group] = deal(zeros(sum(cells.shape(:, 1)), 1));
    opener(line) = element(opens);
    latest = twinbench.core.groups.count_up_to(tags, markup.open(element(opens)));
    group(line) = double(markup.tokens(tags(latest)));
    layout = struct('markup', markup, 'roots', roots, 'cell', own, 'row', opener, 'group', group, ...
                    'frame', frame, 'frame_table', frame_table);
end

function [anchor, opener] = anchors(faults, layout, side)
    % Where each row goes among the tokens of this side's frame, and what opens it.
    % A row that the side lacks joins the one above, unless only the one below is of its group.
    [lines, markup] = deal(faults.lines{1}, layout.markup);
    own = lines.own(:, side) + lines.own(:, 3 - side) .* (lines.own(:, side) == 0);
    [opener, group] = deal(layout.row(own, 1), layout.group(own, 1));
    is_placed = lines.own(:, side) > 0 & opener > 0;
    placed = [0; twinbench.core.groups.where(is_placed); 0];
    [above, below] = deal(placed(cumsum(is_placed) + 1), placed(cumsum(is_placed) - is_placed + 2));
    [pair, groups] = deal([0; lines.pair], [0; group]);
    [has_above, has_below] = deal(pair(above + 1, 1) == lines.pair, pair(below + 1, 1) == lines.pair);
    goes_below = has_below & (~has_above | (groups(above + 1, 1) ~= group & groups(below + 1, 1) == group));
    beside = below .* goes_below + above .* (has_above & ~goes_below);
    anchor = markup.close(layout.roots(2 * lines.pair + side - 2, 1), 1);
    anchor(beside > 0) = markup.open(opener(beside(beside > 0)));
end

function [columns, characters, piece] = pieced_together(markup, start, count)
    % What makes a Markup of these ranges of tokens, and the range of each element.
    % Its elements have only what a tree needs: their names, spans and places.
    [piece, source] = twinbench.core.groups.expand(start, count);
    tokens = markup.tokens(source, 1);
    is_tag = tokens >= int32(markup.first_tag);
    tags = twinbench.core.groups.where(is_tag);
    is_end = mod(double(tokens(tags)) - markup.first_tag, 2);
    % At any one depth, start tags and their end tags take turns.
    [~, order] = sort(cumsum(1 - 2 * is_end) + is_end);
    both = sortrows(reshape(tags(order), 2, [])');
    element = twinbench.core.groups.count_up_to(markup.open, source(both(:, 1)));
    columns = struct('names', {markup.names}, 'name', markup.name(element, 1), 'open', both(:, 1), ...
                     'close', both(:, 2), 'spans', markup.spans(element, :));
    [characters, piece] = deal(tokens(~is_tag, 1), piece(both(:, 1), 1));
end
