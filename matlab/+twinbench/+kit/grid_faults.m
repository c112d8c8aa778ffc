classdef grid_faults
    %GRID_FAULTS Pair the cells of true and predicted grids, name what differs, and mend one kind of fault.
    %   Pair k has the true table 2k - 1 and the predicted 2k. A text may hold the tokens of tags.

    methods (Static)

        function names = kinds()
            %KINDS The names of the kinds of fault.
            names = {'empty rows or columns', 'missing rows or columns', 'extra rows or columns', 'spans', ...
                     'shifted cells', 'header markup', 'tags in cells', 'white space', 'cell text'};
        end

        function code = codes()
            %CODES The place of each kind in KINDS, by a short name.
            code = struct('empty', 1, 'missing', 2, 'extra', 3, 'spans', 4, 'shifted', 5, 'header', 6, ...
                          'tags', 7, 'space', 8, 'text', 9);
        end

        function bound = largest_sum()
            %LARGEST_SUM The checksums of texts are below this.
            bound = 2147483647;
        end

        function made = gathered(cells, tables, into, total)
            %GATHERED Copy TABLES into TOTAL new ones, in order. Several in one go below each other.
            [tables, into] = deal(tables(tables > 0, 1), into(tables > 0, 1));
            first = twinbench.core.groups.starts_of(cells.count);
            [owner, own] = twinbench.core.groups.expand(first(tables), cells.count(tables));
            [height, place, spans] = deal(cells.shape(tables, 1), cells.place(own, :), cells.spans(own, :));
            is_last = place(:, 1) < 0;
            place(is_last, 1) = height(owner(is_last), 1) - 1;
            spans(is_last, 1) = 1;
            top = twinbench.core.groups.starts_of(height);
            top = top - top((1:numel(top))' - twinbench.core.groups.place_in_run(into) + 1, 1);
            place(:, 1) = place(:, 1) + top(owner, 1);
            made = copied(cells, own, into(owner, 1), place, spans, total);
        end

        function [plain, sums] = text_sums(cells)
            %TEXT_SUMS The cells without white space and tags, and three checksums for each.
            %   They are of that text, of the same with its tags, and of the whole text. An empty one has 0.
            [owner, index] = twinbench.core.groups.expand(cells.text_start, cells.text_count);
            [codes, total] = deal(double(cells.text(index, 1)), numel(cells.table));
            is_solid = ~ismember(codes, twinbench.formats.characters.white_space());
            last_code_point = 1114111;
            is_letter = is_solid & codes <= last_code_point;
            sums = [checksums(owner(is_letter, 1), codes(is_letter, 1), total), ...
                    checksums(owner(is_solid, 1), codes(is_solid, 1), total), checksums(owner, codes, total)];
            plain = cells;
            plain.text = int32(codes(is_letter, 1));
            plain.text_count = twinbench.core.groups.sum_by(owner, is_letter, total);
            plain.text_start = twinbench.core.groups.starts_of(plain.text_count);
        end

        function faults = find_faults(cells, reads_text, choice)
            %FIND_FAULTS Unless it READS_TEXT, texts only help to pair the lines, and none is a fault.
            %   A kind is a place in KINDS, or 0 for no fault. FAULTS has the cells; for the rows and for the
            %   columns their lines and each one's line_kind; each cell's kind and partner (the other table's
            %   cell that covers the same paired lines, or 0); and has, which marks the kinds of each pair.
            code = twinbench.kit.grid_faults.codes();
            [plain, sums] = twinbench.kit.grid_faults.text_sums(cells);
            % Where text costs nothing, any two lines are better paired than left over.
            least_reward = 100 * reads_text + 10000 * ~reads_text;
            lines = {twinbench.kit.grid_lines.pair_lines(plain, 1, least_reward, choice)
                     twinbench.kit.grid_lines.pair_lines(plain, 2, least_reward, choice)};

            extent = [paired_extent(lines{1}), paired_extent(lines{2})];
            [sizes, is_pred] = deal(extent(:, [2, 4]) - extent(:, [1, 3]), mod(cells.table, 2) == 0);
            partner = partners(extent, all(sizes > 0, 2), is_pred);
            kind = first_fitting(sums ~= sums(max(partner, 1), :), [code.text; code.tags; code.space; 0]);
            is_alone = partner == 0 & all(sizes > 0, 2);
            kind(partner == 0) = 0;
            kind = with_layout_faults(kind, is_alone, extent(:, 1), sizes, sums(:, 1), is_pred);
            kind = kind .* (reads_text | kind < code.tags);

            % In a table that has no text at all, a line is not called empty for having none.
            letters = twinbench.core.groups.sum_by(cells.table, plain.text_count, numel(cells.count));
            is_filled = plain.text_count > 0 | letters(cells.table, 1) == 0;
            line_kind = {line_kinds(lines{1}, sizes(:, 1) == 0, is_filled, kind)
                         line_kinds(lines{2}, sizes(:, 2) == 0, is_filled, kind)};
            for axis = [2, 1]  % A cell in two such lines goes with its row.
                is_inside = sizes(:, axis) == 0;
                kind(is_inside) = line_kind{axis}(lines{axis}.start(is_inside));
            end
            kind = with_joined_texts(kind, plain, partner, extent, lines);
            has = false(numel(cells.count) / 2, numel(twinbench.kit.grid_faults.kinds()) + 1);
            pair = [ceil(cells.table / 2); lines{1}.pair; lines{2}.pair];
            has(pair + size(has, 1) * vertcat(kind, line_kind{:})) = true;
            faults = struct('cells', cells, 'lines', {lines}, 'line_kind', {line_kind}, ...
                            'partner', partner, 'kind', kind, 'has', has(:, 2:end));
        end

        function is_kept = mended_lines(faults, kind, axis)
            %MENDED_LINES Mark the lines that the prediction has once this KIND is mended.
            is_kept = (faults.lines{axis}.own(:, 2) > 0) ~= (faults.line_kind{axis} == kind);
        end

        function [made, own] = mend(faults, kind, pairs)
            %MEND The marked PAIRS with this KIND put right, and the cell that each one copies.
            %   The predicted cells and lines of the kind go, and the true ones come. A cell that stays grows
            %   or shrinks with the lines. The other pairs have no cells.
            cells = faults.cells;
            [is_pred, pair] = deal(mod(cells.table, 2) == 0, ceil(cells.table / 2));
            own = twinbench.core.groups.where(pairs(pair, 1) & is_pred ~= (faults.kind == kind));
            other = faults.partner(own, 1) + own .* (faults.partner(own, 1) == 0);
            [place, spans] = deal(zeros(numel(own), 2));
            for axis = 1:2
                lines = faults.lines{axis};
                before = [0; cumsum(twinbench.kit.grid_faults.mended_lines(faults, kind, axis))];
                first = twinbench.core.groups.count_below(lines.pair, 1:numel(pairs)) + 1;
                start = before(min(lines.start(own, 1), lines.start(other, 1)), 1);
                spans(:, axis) = before(max(lines.stop(own, 1), lines.stop(other, 1)), 1) - start;
                place(:, axis) = start - before(first(pair(own, 1), 1), 1);
            end

            [truth, kept] = deal(twinbench.core.groups.where(pairs(pair, 1) & ~is_pred), all(spans > 0, 2));
            table = [cells.table(truth, 1); 2 * pair(own(kept, 1), 1)];
            place = [cells.place(truth, :); place(kept, :)];
            spans = [cells.spans(truth, :); spans(kept, :)];
            [~, order] = sortrows([table, place]);
            own = [truth; own(kept, 1)];
            own = own(order, 1);
            made = copied(cells, own, table(order, 1), place(order, :), spans(order, :), numel(cells.count));
        end

    end
end

function count = most_lines()
    % More than there can be, so that two places make one key.
    count = 2^26;
end

function made = copied(cells, own, table, place, spans, total)
    made = twinbench.kit.html_cells.make_cells(table, place, spans, cells.text, ...
                                               cells.text_count(own, 1), total);
    made.text_start = cells.text_start(own, 1);
end

function values = first_fitting(fits, choices)
    % For each row, the choice of the first column that is true, or else the last choice.
    [~, place] = max([fits, true(size(fits, 1), 1)], [], 2);
    values = choices(place, 1);
end

function sums = checksums(owner, codes, total)
    % A number that tells each text from others, all but surely.
    largest = twinbench.kit.grid_faults.largest_sum();
    scrambled = mod(twinbench.core.groups.place_in_run(owner) * 48271, 1048573);
    weights = mod(scrambled .* scrambled, 999983) + 1;
    sums = mod(twinbench.core.groups.sum_by(owner, mod(weights .* codes, largest), total), largest);
end

function extent = paired_extent(lines)
    % Where each cell starts and stops, if only the paired lines are counted.
    before = [0; cumsum(all(lines.own > 0, 2))];
    extent = [before(lines.start, 1), before(lines.stop, 1)];
end

function partner = partners(extent, is_placed, is_pred)
    truth = twinbench.core.groups.where(is_placed & ~is_pred);
    pred = twinbench.core.groups.where(is_placed & is_pred);
    corner = extent(:, 1) * most_lines() + extent(:, 3);
    % Of cells that overlap from one corner, only the first can have a partner.
    truth = truth(twinbench.core.groups.is_first(corner(truth)), 1);
    pred = pred(twinbench.core.groups.is_first(corner(pred)), 1);
    found = twinbench.core.groups.find_rows(extent(pred, :), extent(truth, :));
    [truth, pred] = deal(truth(found(found > 0), 1), pred(found > 0, 1));
    partner = zeros(size(is_pred));
    partner([pred; truth]) = [truth; pred];
end

function kind = with_layout_faults(kind, is_alone, row, sizes, letters, is_pred)
    % Add the cells that have no partner, and the rows in which a text is in another column.
    % All that differs in such a row is put down to the shift, or to a wrong span that can cause it.
    code = twinbench.kit.grid_faults.codes();
    is_spanning = is_alone & any(sizes > 1, 2);
    [~, spanned] = twinbench.core.groups.expand(row(is_spanning), sizes(is_spanning, 1));
    differs = sizes(:, 1) > 0 & (kind == code.text | is_alone | sizes(:, 2) == 0);
    is_stray = differs & ~is_spanning & letters > 0;
    key = row * twinbench.kit.grid_faults.largest_sum() + letters;
    shifted = row(is_stray & is_pred & ismember(key, key(is_stray & ~is_pred)));
    is_misplaced = is_alone | (differs & ismember(row, shifted));
    kind(is_misplaced) = code.shifted;
    kind(is_misplaced & ismember(row, spanned)) = code.spans;
end

function found = line_kinds(lines, is_inside, is_filled, kind)
    % Judge each unpaired line by the cells that start in it, and lie in no paired line.
    [code, total] = deal(twinbench.kit.grid_faults.codes(), numel(lines.pair));
    holds = @(marked) twinbench.core.groups.sum_by(lines.start, is_inside & marked, total) > 0;
    depth = cumsum(twinbench.core.groups.sum_by(lines.start, 1, total + 1) - ...
                   twinbench.core.groups.sum_by(lines.stop, 1, total + 1));
    has_text = holds(is_filled & kind == 0);
    fits = [all(lines.own > 0, 2), has_text & lines.own(:, 1) > 0, has_text, holds(kind == code.shifted), ...
            ~holds(kind == code.spans) & (holds(kind == 0) | depth(1:total, 1) == 0)];
    found = first_fitting(fits, [0; code.missing; code.extra; code.shifted; code.empty; code.spans]);
end

function kind = with_joined_texts(kind, plain, partner, extent, lines)
    % Put the text that a merged or split line changes down to that line, not to cell text.
    % The joined cell holds the text of its partner, the part, and that of a piece beside the part in an
    % unpaired line.
    [code, count] = deal(twinbench.kit.grid_faults.codes(), plain.text_count);
    for axis = 1:2
        [start, stop] = deal(extent(:, 2 * axis - 1), extent(:, 2 * axis));
        across = (2 * lines{3 - axis}.start + mod(plain.table, 2)) * most_lines();
        part = twinbench.core.groups.where(kind == code.text & count < count(max(partner, 1), 1));
        is_unpaired = (kind == code.missing | kind == code.extra) & start == stop;
        piece = twinbench.core.groups.where(is_unpaired & count > 0);
        edges = [across(part, 1) + start(part, 1); across(part, 1) + stop(part, 1)];
        [edge, beside] = twinbench.kit.matching.pairs_within(edges, across(piece, 1) + start(piece, 1));
        part = [part; part];
        [part, piece] = deal(part(edge, 1), piece(beside, 1));
        fits = count(part, 1) + count(piece, 1) <= count(partner(part, 1), 1);
        [part, piece] = deal(part(fits, 1), piece(fits, 1));
        if isempty(part)
            continue
        end

        [own, ~, place] = unique([partner(part, 1); part; piece]);
        [~, index] = twinbench.core.groups.expand(plain.text_start(own, 1), count(own, 1));
        texts = twinbench.formats.characters.texts_of(double(plain.text(index, 1)), count(own, 1));
        texts = reshape(texts(place), [], 3);
        holds = all(cellfun(@(whole, text) isempty(text) || ~isempty(strfind(whole, text)), ...
                            texts(:, [1, 1]), texts(:, 2:3)), 2);
        kind([part(holds, 1); partner(part(holds, 1), 1)]) = repmat(kind(piece(holds, 1), 1), 2, 1);
    end
end
