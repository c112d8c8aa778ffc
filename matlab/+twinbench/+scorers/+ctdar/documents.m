classdef documents
    %DOCUMENTS Read cTDaR's XML, which is the same for ground truth and results.

    methods (Static)

        function [layout, faults] = read_documents(sources, content_of, with_cells, run, lenient)
            %READ_DOCUMENTS The layout of these pages, whose bytes CONTENT_OF(PAGE) gives.
            %   A page that cannot be parsed has no tables, and its error in the cell FAULTS. One past a
            %   limit, or whose gzip is damaged, is set aside. If LENIENT, a malformed one is left to the
            %   caller.

            [parsed, faults] = deal(cell(numel(sources), 1));
            advance = twinbench.core.progress.start('Reading pages', numel(sources));
            for page = 1:numel(sources)
                try
                    parsed{page} = twinbench.formats.xml.parse_xml(content_of(page), sources{page});
                catch failure
                    faults{page} = failure;
                    if ~startsWith(failure.identifier, {'twinbench:xml:', 'twinbench:archive:'})
                        run.refuse_error(failure);
                    elseif ~(lenient && strcmp(failure.identifier, 'twinbench:xml:malformed'))
                        run.set_aside_error(failure);
                    end
                end
                advance(1);
            end
            tree = twinbench.formats.XmlTree(sources, parsed);
            tables = tree.descendants(tree.roots(), 'table');
            [cells, cell_table] = tree.descendants(tables(1:end * with_cells), 'cell');
            [table_shapes, coords] = shapes_of(tree, tables, run);
            note_oddities(tree, tables, coords, cells, with_cells, run);
            layout = twinbench.scorers.ctdar.layout.make_layout(tree.sources, tree.document(tables, 1), ...
                                                                table_shapes, cell_table, ...
                                                                shapes_of(tree, cells, run), ...
                                                                spans_of(tree, cells, run), run);
        end

    end
end

function note_oddities(tree, tables, coords, cells, with_cells, run)
    % Note where tables and cells may not be read as they were meant.
    source_of = @(element) tree.sources{tree.document(element)};
    note = @(code, elements) run.note(code, numel(elements), @(~) source_of(elements(1)));
    tops = tree.roots();
    note('other-root', tops(~ismember(tops, tree.named('document')) & ...
                            ~ismember(tree.document(tops), tree.document(tables))));
    note('nested-tables', unique(tree.descendants(tables, 'table')));
    [regions, table_of] = tree.children(tables, 'region');
    [~, part] = tree.children([tables; regions], 'Coords');
    table_of = [(1:numel(tables))'; table_of];
    note('more-outlines', tables(twinbench.core.groups.sum_by(table_of(part), 1, numel(tables)) > 1));
    note('outline-of-a-cell', tables(ismember(tree.parent(max(coords, 1)), tree.named('cell'))));
    if with_cells
        below_roots = tree.descendants(tops, 'cell');
        note('stray-cells', below_roots(~ismember(below_roots, cells)));
        note('misnamed-ends', cells(twinbench.kit.xml_cells.misnamed_ends(tree, cells)));
    end
end

function [shapes, coords] = shapes_of(tree, elements, run)
    coords = tree.first_descendant(elements, 'Coords');
    [bytes, lengths, present] = tree.attribute_bytes(max(coords, 1), 'points');
    absent = coords == 0 | ~present;
    ends = cumsum(lengths + 1);
    text = zeros(sum(lengths + 1), 1, 'uint8');
    inside = true(size(text));
    inside(ends) = false;
    text(inside) = bytes;
    commas = twinbench.core.groups.where(text == uint8(44));
    in_word = text > uint8(32) & text ~= uint8(44);
    steps = diff([false; in_word; false], 1, 1);
    words = twinbench.core.groups.where(steps > 0);
    word_lengths = twinbench.core.groups.where(steps < 0) - words;
    values = twinbench.formats.xml.to_numbers(text(in_word), word_lengths);

    % A value's comma k stands between its numbers 2k - 1 and 2k, and no number is left over.
    count_in = @(places) diff([0; twinbench.core.groups.count_below(places, ends)], 1, 1);
    count = count_in(commas);
    word_count = count_in(words);
    [owner, nth] = twinbench.core.groups.expand(ones(size(count)), count);
    words_before = cumsum(word_count) - word_count;
    words_so_far = cumsum(steps > 0);
    misplaced = words_so_far(commas, 1) ~= words_before(owner, 1) + 2 * nth - 1;
    too_large = ~(abs(values) <= twinbench.kit.polygons.largest_coordinate());
    faulty = absent | word_count ~= 2 * count | count_in(commas(misplaced, 1)) > 0 | ...
        count_in(words(too_large, 1)) > 0;
    reasons = {['the points of this table or cell must be pairs x,y with blanks between them, ', ...
                'and no larger than 1e9.'], ...
               'this table or cell has no Coords with points. Give its corners.'};
    place_of = @(k) tree.where(elements(k));
    run.set_aside('ctdar:coords', faulty, @(k) [place_of(k), ': ', reasons{1 + absent(k)}]);

    decimal = twinbench.core.groups.where(text == uint8(46) | text > uint8(57));
    spaced = ~(in_word(max(commas - 1, 1), 1) & in_word(commas + 1, 1));
    loose = count_in(decimal) > 0 | count_in(commas(spaced, 1)) > 0;
    run.note('loose-points', loose & ~faulty, place_of);
    run.note('few-points', count < 3 & ~faulty, place_of);
    kept = ~faulty(twinbench.core.groups.expand(word_count, word_count));
    shapes = struct('points', reshape(values(kept), 2, [])', 'count', count .* ~faulty);
end

function spans = spans_of(tree, cells, run)
    names = {'start-row', 'start-col', 'end-row', 'end-col'};
    spans = nan(numel(cells), 4);
    for k = 1:4
        if k > 2
            spans(:, k) = spans(:, k - 2);
        end
        [bytes, lengths] = tree.attribute_bytes(cells, names{k});
        spans(lengths > 0, k) = twinbench.formats.xml.to_numbers(bytes, lengths(lengths > 0));
    end
    largest = twinbench.kit.spans.largest_index();
    faulty = any(spans ~= floor(spans) | abs(spans) > largest, 2);
    reason = [': a cell needs start-row and start-col. These, end-row and end-col must be ', ...
              'whole numbers no larger than 1e15.'];
    run.set_aside('ctdar:index', faulty, @(k) [tree.where(cells(k)), reason]);
    spans(faulty, :) = NaN;
end
