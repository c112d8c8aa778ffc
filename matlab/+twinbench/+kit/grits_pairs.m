classdef grits_pairs
    %GRITS_PAIRS Fill each table's grid of slots, align the two of any pairs, and sum the similarities.
    %   grits in tests/naive/html_tables.py does the same for one pair.

    methods (Static)

        function found = limits(cells, pairs)
            %LIMITS What it would take to compare the PAIRS, as in twinbench.kit.table_pairs.pair_limits.
            by_pair = @(column) twinbench.kit.table_pairs.by_pair(column, pairs);
            characters = twinbench.core.groups.sum_by(cells.table, cells.text_count, numel(cells.count));
            sizes = max(prod(cells.shape, 2), cells.count);
            larger = cummax(by_pair(cells.slots), 2);
            found = [{'grid_slots', twinbench.core.catalog.limit('grid_slots'), larger}
                     twinbench.kit.table_pairs.pair_limits(by_pair(sizes), by_pair(characters))];
        end

        function found = sums(cells, pairs, measures, choice)
            %SUMS A struct with each pair's sum over its aligned slots, by each of the MEASURES.
            %   Topology is the overlap of two cells' extents over their union, or over their enclosing box.
            %   box_union and box_enclosing are the same for the cells' own boxes. Content is by subsequence,
            %   blocks or unpopular_blocks, as in twinbench.kernels.edits.compare_sequences.
            kinds = {{'union', 'enclosing'}, @topology
                     {'subsequence', 'blocks', 'unpopular_blocks'}, @content
                     {'box_union', 'box_enclosing'}, @location};
            sizes = prod(twinbench.kit.table_pairs.by_pair(cells.slots, pairs) + 1, 2);
            values = zeros(numel(sizes), numel(measures));
            advance = twinbench.core.progress.start('Comparing tables', numel(sizes));
            for batch = twinbench.kit.table_pairs.pair_batches(sizes)
                slots = filled(cells, pairs(batch{1}, :));
                for kind = kinds'
                    [names, summed] = kind{:};
                    [is_wanted, column] = ismember(names, measures);
                    if any(is_wanted)
                        values(batch{1}, column(is_wanted)) = summed(cells, slots, names(is_wanted), choice);
                    end
                end
                advance(numel(batch{1}));
            end
            found = cell2struct(num2cell(values, 1), measures, 2);
        end

    end
end

function slots = filled(cells, pairs)
    % The slots of the pairs' tables, by rows. Each has its table (among those), place and cell: the last
    % one that covers it, or 0. Row -1 is written into the last row. SLOTS.pairs names the tables in the
    % same way, and SLOTS.grids is as align_grids takes it.
    %
    % To a kernel a slot holds an item of its table: 1 where no cell fills it, and then its cells. Each
    % table has an item_count, and each of its items an item_cell, or 0.
    [tables, ~, place] = unique(pairs(:));
    slots.pairs = reshape(place, [], 2);
    shape = cells.shape(tables, :);
    first = twinbench.core.groups.starts_of(prod(shape, 2));
    grids = [first, shape];
    slots.grids = [grids(slots.pairs(:, 1), :), grids(slots.pairs(:, 2), :)];
    [slots.table, index] = twinbench.core.groups.expand(zeros(size(first)), prod(shape, 2));
    slots.place = row_and_column(index, shape(slots.table, 2));
    first_cell = twinbench.core.groups.starts_of(cells.count);
    first_cell = first_cell(tables, 1);
    [owner, own] = twinbench.core.groups.expand(first_cell, cells.count(tables));
    [member, offset] = twinbench.core.groups.expand(zeros(size(own)), prod(cells.spans(own, :), 2));
    [own, owner] = deal(own(member, 1), owner(member, 1));
    place = cells.place(own, :) + row_and_column(offset, cells.spans(own, 2));
    row = mod(place(:, 1), shape(owner, 1));
    slots.cell = zeros(size(index));
    slots.cell(first(owner, 1) + row .* shape(owner, 2) + place(:, 2)) = own;

    slots.item = 1 + (slots.cell > 0) .* (slots.cell - first_cell(slots.table, 1) + 1);
    slots.item_count = cells.count(tables, 1) + 1;
    [~, slots.item_cell] = twinbench.core.groups.expand(first_cell - 1, slots.item_count);
    slots.item_cell(twinbench.core.groups.starts_of(slots.item_count)) = 0;
end

function place = row_and_column(index, width)
    place = [floor(index ./ width), mod(index, width)];
end

function sums = topology(cells, slots, wanted, choice)
    % A slot's box is its cell's extent, seen from the slot.
    % Here item 1 of each table is the box of a plain cell, and the slots of spanning cells follow.
    slot = twinbench.core.groups.where(slots.cell > 0);
    slot = slot(any(cells.spans(slots.cell(slot), :) > 1, 2), 1);
    [own, table, seen_from] = deal(slots.cell(slot, 1), slots.table(slot, 1), slots.place(slot, :));
    % A slot below its cell's last row was written as row -1.
    seen_from(seen_from(:, 1) >= cells.place(own, 1) + cells.spans(own, 1), 1) = -1;
    count = 1 + twinbench.core.groups.sum_by(table, 1, numel(slots.item_count));
    first = twinbench.core.groups.starts_of(count);
    index = (1:numel(slot))' + table;
    item = ones(size(slots.cell));
    item(slot) = index - first(table, 1) + 1;
    [low, high] = deal(zeros(sum(count), 2), ones(sum(count), 2));
    low(index, :) = cells.place(own, :) - seen_from;
    high(index, :) = low(index, :) + cells.spans(own, :);
    blocks = twinbench.kit.table_pairs.blocks_of(count, slots.pairs);
    rewards = overlaps(low, high, blocks);
    sums = aligned(item, slots.grids, blocks, rewards(:, ismember({'union', 'enclosing'}, wanted)), choice);
end

function sums = location(cells, slots, wanted, choice)
    boxes = of_items(cells.boxes, slots, 0);
    blocks = twinbench.kit.table_pairs.blocks_of(slots.item_count, slots.pairs);
    rewards = overlaps(boxes(:, 1:2), boxes(:, 3:4), blocks);
    rewards = rewards(:, ismember({'box_union', 'box_enclosing'}, wanted));
    sums = aligned(slots.item, slots.grids, blocks, rewards, choice);
end

function sums = content(cells, slots, wanted, choice)
    popular_from = 200;
    [start, characters] = deal(of_items(cells.text_start, slots, 1), of_items(cells.text_count, slots, 0));
    blocks = twinbench.kit.table_pairs.blocks_of(slots.item_count, slots.pairs);
    table = twinbench.core.groups.expand([], slots.item_count);
    sums = zeros(size(blocks, 1), numel(wanted));
    for k = 1:numel(wanted)
        chosen = true(size(blocks, 1), 1);
        if strcmp(wanted{k}, 'unpopular_blocks') && any(strcmp(wanted, 'blocks'))
            % Only a long predicted text has popular characters.
            chosen = ismember(slots.pairs(:, 2), table(characters >= popular_from));
            sums(:, k) = sums(:, strcmp(wanted, 'blocks'));
        end
        if any(chosen)
            [own, items] = deal(blocks(chosen, :), {cells.text, start, characters});
            sums(chosen, k) = twinbench.kernels.edits.align_texts(slots.item, slots.grids(chosen, :), own, ...
                                                                  items, wanted{k}, choice);
        end
    end
end

function sums = aligned(item, grids, blocks, rewards, choice)
    % A column of sums for each column of rewards.
    sums = zeros(size(blocks, 1), size(rewards, 2));
    for k = 1:size(rewards, 2)
        sums(:, k) = twinbench.kernels.edits.align_grids(item, grids, blocks, rewards(:, k), choice);
    end
end

function values = of_items(column, slots, blank)
    % The cells' rows of COLUMN for the items, and BLANK for those that are no cell.
    values = repmat(blank, numel(slots.item_cell), size(column, 2));
    values(slots.item_cell > 0, :) = column(slots.item_cell(slots.item_cell > 0), :);
end

function rewards = overlaps(low, high, blocks)
    % The blocks' matrices for boxes with these corners, in two columns: the common area over the union,
    % and over the enclosing box.
    areas = prod(high - low, 2);
    % The first item is the same in every table.
    parts = repmat({areas([1, 1, 1], 1)'}, size(blocks, 1), 1);
    for k = twinbench.core.groups.where(blocks(:, 2) > 1 | blocks(:, 4) > 1)'
        a = blocks(k, 1) + (0:blocks(k, 2) - 1);
        b = blocks(k, 3) + (0:blocks(k, 4) - 1);
        [common, around] = deal(1);
        for d = 1:2
            common = common .* max(min(high(b, d), high(a, d)') - max(low(b, d), low(a, d)'), 0);
            around = around .* (max(high(b, d), high(a, d)') - min(low(b, d), low(a, d)'));
        end
        either = areas(b) + areas(a)' - common;
        parts{k} = [common(:), either(:), around(:)];
    end
    parts = vertcat(parts{:});
    rewards = parts(:, 1) ./ parts(:, 2:3);
    rewards(parts(:, 1) == 0, :) = 0;
end
