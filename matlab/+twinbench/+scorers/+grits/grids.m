classdef grids
    %GRIDS Fill each table's grid of slots, align the two of a pair, and sum the slots' similarities.
    %   grits in tests/naive/html_tables.py does the same for one pair.

    methods (Static)

        function found = similarities(cells, choice)
            %SIMILARITIES Each pair's sum over its aligned slots, by every measure.
            %   FOUND has two columns for topology, union and enclosing, and three for content:
            %   subsequence, blocks and unpopular_blocks.
            measures = {'union', 'enclosing', 'subsequence', 'blocks', 'unpopular_blocks'};
            sizes = (cells.slots(1:2:end) + 1) .* (cells.slots(2:2:end) + 1);
            sums = zeros(numel(sizes), numel(measures));
            advance = twinbench.core.progress.start('Comparing tables', numel(sizes));
            for batch = twinbench.kit.html_tables.pair_batches(sizes)
                tables = (2 * batch{1}(1) - 1:2 * batch{1}(end))';
                slots = filled(cells, tables);
                sums(batch{1}, :) = [topology(cells, slots, choice), content(cells, tables, slots, choice)];
                advance(numel(batch{1}));
            end
            found = cell2struct(num2cell(sums, 1), measures, 2);
        end

    end
end

function slots = filled(cells, tables)
    % The slots by rows, each with its table (among TABLES), place and cell: the last one that
    % covers it, or 0. SLOTS.grids is as align_grids takes it.
    shape = cells.shape(tables, :);
    first = twinbench.core.groups.starts_of(prod(shape, 2));
    slots.grids = reshape([first, shape]', 6, [])';
    [slots.table, index] = twinbench.core.groups.expand(zeros(size(first)), prod(shape, 2));
    slots.place = row_and_column(index, shape(slots.table, 2));
    own = twinbench.core.groups.where(cells.table >= tables(1) & cells.table <= tables(end));
    [member, offset] = twinbench.core.groups.expand(zeros(size(own)), prod(cells.spans(own, :), 2));
    own = own(member, 1);
    owner = cells.table(own, 1) - tables(1) + 1;
    place = cells.place(own, :) + row_and_column(offset, cells.spans(own, 2));
    slots.cell = zeros(size(index));
    slots.cell(first(owner, 1) + place(:, 1) .* shape(owner, 2) + place(:, 2)) = own;
end

function place = row_and_column(index, width)
    place = [floor(index ./ width), mod(index, width)];
end

function sums = topology(cells, slots, choice)
    % Sum by union and by enclosing box. A slot's box is its cell's extent, seen from the slot.
    % Item 1 of each table is the box of a plain cell; the slots of spanning cells follow.
    is_spanning = [false; any(cells.spans > 1, 2)];
    slot = twinbench.core.groups.where(is_spanning(slots.cell + 1));
    [own, table] = deal(slots.cell(slot, 1), slots.table(slot, 1));
    count = 1 + twinbench.core.groups.sum_by(table, 1, 2 * size(slots.grids, 1));
    first = twinbench.core.groups.starts_of(count);
    index = (1:numel(slot))' + table;
    item = ones(size(slots.cell));
    item(slot) = index - first(table, 1) + 1;
    [low, high] = deal(zeros(sum(count), 2), ones(sum(count), 2));
    low(index, :) = cells.place(own, :) - slots.place(slot, :);
    high(index, :) = low(index, :) + cells.spans(own, :);
    areas = prod(high - low, 2);
    blocks = twinbench.kit.html_tables.blocks_of(count);

    % Where neither table has a span, the one pair of boxes is equal.
    rewards = repmat({[1, 1]}, size(blocks, 1), 1);
    for k = twinbench.core.groups.where(blocks(:, 2) > 1 | blocks(:, 4) > 1)'
        a = blocks(k, 1) + (0:blocks(k, 2) - 1);
        b = blocks(k, 3) + (0:blocks(k, 4) - 1);
        [common, around] = deal(1);
        for d = 1:2
            common = common .* (min(high(b, d), high(a, d)') - max(low(b, d), low(a, d)'));
            around = around .* (max(high(b, d), high(a, d)') - min(low(b, d), low(a, d)'));
        end
        either = areas(b) + areas(a)' - common;
        rewards{k} = common(:) ./ [either(:), around(:)];
    end
    rewards = vertcat(rewards{:});
    sums = [twinbench.kernels.edits.align_grids(item, slots.grids, blocks, rewards(:, 1), choice), ...
            twinbench.kernels.edits.align_grids(item, slots.grids, blocks, rewards(:, 2), choice)];
end

function sums = content(cells, tables, slots, choice)
    % Sum by subsequence, by blocks, and by blocks that start at no popular character.
    % Item 1 of each table is the empty text; its cells follow.
    popular_from = 200;
    first = twinbench.core.groups.starts_of(cells.count);
    [first, count] = deal(first(tables), cells.count(tables));
    item = 1 + (slots.cell > 0) .* (slots.cell - first(slots.table, 1) + 1);
    [table, own] = twinbench.core.groups.expand(first, count);
    [start, characters] = deal(ones(sum(count + 1), 1), zeros(sum(count + 1), 1));
    index = (1:numel(own))' + table;
    start(index) = cells.text_start(own);
    characters(index) = cells.text_count(own);
    blocks = twinbench.kit.html_tables.blocks_of(count + 1);

    rewards = @(measure, k) twinbench.kernels.edits.compare_sequences(cells.text, start, characters, ...
                                                                      blocks(k, :), measure, choice);
    aligned = @(measure, k) twinbench.kernels.edits.align_grids(item, slots.grids(k, :), blocks(k, :), ...
                                                                rewards(measure, k), choice);
    every = 1:size(blocks, 1);
    sums = [aligned('subsequence', every), repmat(aligned('blocks', every), 1, 2)];
    % Only a long predicted text has popular characters.
    long = unique(table(characters(index) >= popular_from & mod(table, 2) == 0) / 2);
    if ~isempty(long)
        sums(long, 3) = aligned('unpopular_blocks', long);
    end
end
