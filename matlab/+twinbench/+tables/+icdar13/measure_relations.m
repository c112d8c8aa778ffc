function measure = measure_relations(data, options)
    %MEASURE_RELATIONS The size of every table in adjacency relations.
    %   measure.overlaps(TRUTH, RESULT) is how many relations each pair of tables shares, and
    %   measure.differences(TRUTH, RESULT) lists those that one side lacks; there 0 is no table.

    truth = data.truth.tables;
    results = data.results;
    % Results are numbered after the true tables.
    tables.truth_count = numel(truth.file);
    tables.document = [data.truth.document(truth.file, 1); results.file];
    tables.number = [truth.number; results.number];
    sources = [truth.sources(truth.file, 1); results.sources(results.file, 1)];

    texts = twinbench.tables.icdar13.normal_texts([truth.cell_text; results.cell_text], ...
                                                  options.ignore_chars);
    cells.table = [truth.cell_table; results.cell_table + tables.truth_count];
    cells.span = [truth.cell_span; results.cell_span];
    [words, ~, word] = unique(texts);
    cells.word = word(:);
    cells = twinbench.core.groups.take(cells, ~cellfun('isempty', texts));

    found = neighbours(cells, @(k) sources{k});
    relations.table = cells.table(found(:, 2), 1);
    relations.fields = [found(:, 1), cells.word(found(:, 2), 1), cells.word(found(:, 3), 1), ...
                        found(:, 4)];

    % The k-th copy of a relation in a table is an item of its own, so that the overlap of two
    % multisets is the number of items that they share.
    relation = numbered([tables.document(relations.table, 1), relations.fields]);
    relations.item = numbered([relation, copy_numbers(numbered([relations.table, relation]))]);

    sizes = twinbench.core.groups.sum_by(relations.table, 1, numel(tables.document));
    measure.truth_size = sizes(1:tables.truth_count, 1);
    measure.result_size = sizes(tables.truth_count + 1:end, 1);
    measure.truth_scored = true(size(measure.truth_size));
    measure.result_scored = true(size(measure.result_size));
    measure.overlaps = @(left, right) overlaps(relations, tables, left, right);
    measure.differences = @(left, right) differences(relations, tables, words(:), ...
                                                     data.truth.documents, left, right);
end

function found = neighbours(cells, source_of)
    % Rows of [direction, first cell, second cell, blanks between them].
    slots = twinbench.kit.spans.expand_spans(cells.table, cells.span, source_of);
    % Where cells overlap, the later one holds the slot.
    position = slots.row * numel(slots.cols.start) + slots.col;
    visible = flipud(twinbench.core.groups.is_first(flipud(position)));
    held = [slots.row(visible, 1), slots.col(visible, 1), slots.cell(visible, 1)];
    found = [along(1, held, slots.cols); along(2, held(:, [2, 1, 3]), slots.rows)];
end

function found = along(direction, held, bands)
    % HELD has rows of [line, place on the line, cell].
    held = sortrows(held, [1, 2]);
    step = twinbench.core.groups.where(diff(held(:, 1), 1, 1) == 0 & diff(held(:, 3), 1, 1) ~= 0);
    cell_pair = held(step, 3) * max([held(:, 3); 0]) + held(step + 1, 3);
    step = step(twinbench.core.groups.is_first(cell_pair), 1);
    between = bands.start(held(step + 1, 2), 1) - bands.stop(held(step, 2), 1);
    found = [repmat(direction, size(step)), held(step, 3), held(step + 1, 3), between];
end

function numbers = numbered(values)
    % Equal rows get the same number.
    [~, ~, numbers] = unique(values, 'rows');
    numbers = numbers(:);
end

function copies = copy_numbers(keys)
    [keys, order] = sort(keys);
    starts = twinbench.core.groups.where(twinbench.core.groups.opens_run(keys));
    copies = zeros(numel(keys), 1);
    copies(order) = (1:numel(keys))' - starts(keys, 1);
end

function overlap = overlaps(relations, tables, truth, result)
    of_truth = twinbench.core.groups.take(relations, relations.table <= tables.truth_count);
    of_results = twinbench.core.groups.take(relations, relations.table > tables.truth_count);
    [left, right] = twinbench.kit.matching.pairs_within(of_truth.item, of_results.item);
    count = numel(tables.document);
    shared = sparse(of_truth.table(left, 1), of_results.table(right, 1), 1, count, count);
    overlap = reshape(full(shared(truth + (result + tables.truth_count - 1) * count)), [], 1);
end

function content = differences(relations, tables, words, documents, truth, result)
    sides = [truth, (result + tables.truth_count) .* (result > 0)]';
    [side, relation] = twinbench.kit.matching.pairs_within(sides(:), relations.table);
    keys = numbered([ceil(side / 2), relations.item(relation, 1)]);
    copies = twinbench.core.groups.sum_by(keys, 1, numel(keys));
    alone = copies(keys, 1) == 1;
    listed = twinbench.core.groups.take(relations, relation(alone, 1));

    kinds = {'missed'; 'false'};
    directions = {'horizontal'; 'vertical'};
    content.document = documents(tables.document(listed.table, 1), 1);
    content.kind = kinds(2 - mod(side(alone, 1), 2), 1);
    content.table = tables.number(listed.table, 1);
    content.direction = directions(listed.fields(:, 1), 1);
    content.first = words(listed.fields(:, 2), 1);
    content.second = words(listed.fields(:, 3), 1);
    content.blanks = listed.fields(:, 4);
end
