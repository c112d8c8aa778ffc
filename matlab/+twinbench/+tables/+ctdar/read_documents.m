function layout = read_documents(tree, with_cells, notes)
    %READ_DOCUMENTS The layout of an XmlTree of pages; ground truth and results have one form.

    tables = tree.descendants(tree.roots(), 'table');
    [cells, cell_table] = tree.descendants(tables(1:end * with_cells), 'cell');
    [table_shapes, coords] = shapes_of(tree, tables);
    borrowed = tables(ismember(tree.parent(coords), tree.named('cell')));
    if ~isempty(borrowed)
        notes.add('outline-of-a-cell', numel(borrowed), ...
                  'file', tree.sources{tree.document(borrowed(1))});
    end
    layout = twinbench.tables.ctdar.make_layout(tree.sources, tree.document(tables, 1), ...
                                                table_shapes, cell_table, ...
                                                shapes_of(tree, cells), spans_of(tree, cells));
end

function [shapes, coords] = shapes_of(tree, elements)
    coords = tree.first_descendant(elements, 'Coords');
    [bytes, lengths, present] = tree.attribute_bytes(max(coords, 1), 'points');
    absent = find(coords == 0 | ~present, 1);
    if ~isempty(absent)
        error('twinbench:ctdar:coords', '%s: this table or cell has no Coords with points.', ...
              tree.where(elements(absent)));
    end
    ends = cumsum(lengths + 1);
    text = zeros(sum(lengths + 1), 1, 'uint8');
    inside = true(size(text));
    inside(ends) = false;
    text(inside) = bytes;
    commas = twinbench.internal.where(text == uint8(44));
    in_word = text > uint8(32) & text ~= uint8(44);
    steps = diff([false; in_word; false], 1, 1);
    words = twinbench.internal.where(steps > 0);
    word_lengths = twinbench.internal.where(steps < 0) - words;
    values = twinbench.tables.internal.to_numbers(text(in_word), word_lengths);

    % Comma k stands between numbers 2k - 1 and 2k, and no value has a number left over.
    so_far = twinbench.internal.count_below(commas, ends);
    words_so_far = cumsum(steps > 0);
    faulty = [ends(words_so_far(ends, 1) ~= 2 * so_far, 1)
              commas(words_so_far(commas, 1) ~= 2 * (1:numel(commas))' - 1, 1)
              words(~(abs(values) <= twinbench.tables.internal.largest_coordinate()), 1)];
    if ~isempty(faulty)
        error('twinbench:ctdar:coords', ...
              ['%s: the points of this table or cell must be pairs x,y with blanks between ', ...
               'them, and no larger than 1e9.'], tree.where(elements(1 + nnz(ends < min(faulty)))));
    end
    shapes = struct('points', reshape(values, 2, [])', 'count', diff([0; so_far], 1, 1));
end

function spans = spans_of(tree, cells)
    names = {'start-row', 'start-col', 'end-row', 'end-col'};
    spans = nan(numel(cells), 4);
    for k = 1:4
        if k > 2
            spans(:, k) = spans(:, k - 2);
        end
        [bytes, lengths] = tree.attribute_bytes(cells, names{k});
        spans(lengths > 0, k) = twinbench.tables.internal.to_numbers(bytes, lengths(lengths > 0));
    end
    faulty = spans ~= floor(spans) | abs(spans) > twinbench.tables.internal.largest_index();
    if any(faulty(:))
        error('twinbench:ctdar:index', ...
              ['%s: a cell needs start-row and start-col. These, end-row and end-col must be ', ...
               'whole numbers no larger than 1e15.'], tree.where(cells(find(any(faulty, 2), 1))));
    end
end
