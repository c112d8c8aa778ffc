function items = score(pairs, options, quirks, run)
    %SCORE Each pair's GriTS, precision and recall, by topology and by content.

    choice = twinbench.kernels.backends.choose('edits', {'backend', options.backend, ...
                                                         'threads', options.threads});
    [roots, cells] = twinbench.tables.internal.grits.make_cells(pairs, quirks, run);
    % Every measure is taken, so that the notes can count the tables that a quirk changes.
    top = zeros(numel(pairs.names), 2);
    con = zeros(numel(pairs.names), 3);
    for part = twinbench.kit.html_tables.batches(prod(reshape(cells.slots + 1, 2, []), 1))
        tables = (2 * part{1}(1) - 1:2 * part{1}(end))';
        grids = filled(cells, tables);
        top(part{1}, :) = topology(cells, grids, choice);
        con(part{1}, :) = content(cells, tables, grids, choice);
    end
    % Each quirk takes the next column.
    changed = abs([diff(top, 1, 2), diff(con, 1, 2)]) > twinbench.kit.items.noise();
    names = {'enclosing-box-iou', 'blocks-not-lcs', 'popular-characters'};
    for k = 1:3
        pairs.note(run, names{k}, changed(:, k));
    end
    on = ismember(names, quirks);
    sums = struct('top', top(:, 1 + on(1)), 'con', con(:, 1 + on(2) + all(on(2:3))));

    slots = reshape(prod(cells.shape, 2), 2, [])';
    for name = {'top', 'con'}
        shares = sums.(name{1}) ./ slots;
        shares(slots == 0) = 1;
        shares(any(roots == 0, 1), :) = 0;
        [recall, precision] = deal(shares(:, 1), shares(:, 2));
        values.(['grits_', name{1}]) = 2 * precision .* recall ./ max(precision + recall, realmin);
        values.(['precision_', name{1}]) = precision;
        values.(['recall_', name{1}]) = recall;
    end
    items = struct('pairs', pairs, 'roots', roots, 'values', values, ...
                   'listed', {{'grits_con', 'grits_top'}}, 'reads_text', true);
end

function grids = filled(cells, tables)
    % The slots by rows, each with its table (among TABLES), place and cell; 0 if none fills it.
    shape = cells.shape(tables, :);
    first = twinbench.core.groups.starts_of(prod(shape, 2));
    grids.grids = reshape([first, shape]', 6, [])';
    [grids.table, index] = twinbench.core.groups.expand(zeros(size(first)), prod(shape, 2));
    grids.place = row_and_column(index, shape(grids.table, 2));
    own = twinbench.core.groups.where(cells.table >= tables(1) & cells.table <= tables(end));
    [member, offset] = twinbench.core.groups.expand(zeros(size(own)), prod(cells.spans(own, :), 2));
    own = own(member, 1);
    owner = cells.table(own, 1) - tables(1) + 1;
    place = cells.place(own, :) + row_and_column(offset, cells.spans(own, 2));
    grids.cell = zeros(size(index));
    grids.cell(first(owner, 1) + place(:, 1) .* shape(owner, 2) + place(:, 2)) = own;
end

function place = row_and_column(index, width)
    place = [floor(index ./ width), mod(index, width)];
end

function sums = topology(cells, grids, choice)
    % By union and by enclosing box. Item 1 of each table is the box of a plain cell; the slots of
    % spanning cells follow.
    is_spanning = [false; any(cells.spans > 1, 2)];
    slot = twinbench.core.groups.where(is_spanning(grids.cell + 1));
    [own, table] = deal(grids.cell(slot, 1), grids.table(slot, 1));
    count = 1 + twinbench.core.groups.sum_by(table, 1, 2 * size(grids.grids, 1));
    first = twinbench.core.groups.starts_of(count);
    index = (1:numel(slot))' + table;
    item = ones(size(grids.cell));
    item(slot) = index - first(table, 1) + 1;
    [low, high] = deal(zeros(sum(count), 2), ones(sum(count), 2));
    low(index, :) = cells.place(own, :) - grids.place(slot, :);
    high(index, :) = low(index, :) + cells.spans(own, :);
    areas = prod(high - low, 2);
    blocks = twinbench.kit.html_tables.blocks_of(count);

    rewards = cell(size(blocks, 1), 1);
    for k = 1:numel(rewards)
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
    sums = [twinbench.kernels.edits.align_grids(item, grids.grids, blocks, rewards(:, 1), choice), ...
            twinbench.kernels.edits.align_grids(item, grids.grids, blocks, rewards(:, 2), choice)];
end

function sums = content(cells, tables, grids, choice)
    % By subsequence, by blocks, and by blocks with the rule for popular characters. Item 1 of each
    % table is the empty text; its cells follow.
    popular_from = 200;
    first = twinbench.core.groups.starts_of(cells.count);
    [first, count] = deal(first(tables), cells.count(tables));
    item = 1 + (grids.cell > 0) .* (grids.cell - first(grids.table, 1) + 1);
    [table, own] = twinbench.core.groups.expand(first, count);
    [start, characters] = deal(ones(sum(count + 1), 1), zeros(sum(count + 1), 1));
    index = (1:numel(own))' + table;
    start(index) = cells.text_start(own);
    characters(index) = cells.text_count(own);
    blocks = twinbench.kit.html_tables.blocks_of(count + 1);

    rewards = @(measure, k) twinbench.kernels.edits.compare_sequences(cells.text, start, characters, ...
                                                                      blocks(k, :), measure, choice);
    aligned = @(measure, k) twinbench.kernels.edits.align_grids(item, grids.grids(k, :), blocks(k, :), ...
                                                                rewards(measure, k), choice);
    every = 1:size(blocks, 1);
    sums = [aligned('subsequence', every), repmat(aligned('blocks', every), 1, 2)];
    long = unique(table(characters(index) >= popular_from & mod(table, 2) == 0) / 2);
    if ~isempty(long)
        sums(long, 3) = aligned('unpopular_blocks', long);
    end
end
