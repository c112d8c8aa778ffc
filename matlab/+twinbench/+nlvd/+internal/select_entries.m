function entries = select_entries(truth, results, level, quirks, notes)
    %SELECT_ENTRIES Keep the lines that count, and add the queries that have none.
    %   ENTRIES has the scored queries in block order, and their boxes' scores end to end. Each
    %   entry has its own copy of its query's true boxes, since a repeated line may claim them
    %   again. A pair is one predicted box with one copy from the same entry.

    limit = twinbench.nlvd.internal.id_limit();
    [~, block_image] = ismember(results.block_image, truth.images);
    line = twinbench.internal.where(block_image(results.line_block) > 0);
    block = results.line_block(line, 1);
    query = (block_image(block, 1) - 1) * limit + results.line_text(line, 1);

    first = twinbench.internal.is_first(query);
    asked = ismember(query, truth.asked);
    notes.add('repeated-lines', nnz(~first));
    notes.add('extra-queries', nnz(~asked));
    is_empty = results.line_box_count(line) == 0;
    notes.add('empty-answers', nnz(ismember(query(is_empty), truth.positive)));
    if ~ismember('repeated-lines', quirks)
        first_block = first_block_of_image(truth, query, block);
        block = first_block(image_of(query), 1);
    end
    added = unanswered(truth, query, block, level, quirks, notes);
    kept = (first | ismember('repeated-lines', quirks)) & ...
        (asked | ismember('extra-queries', quirks));

    % The dummy box lies after the last box of the results.
    box_start = twinbench.internal.starts_of(results.line_box_count);
    box_start = [box_start(line(kept), 1); repmat(numel(results.scores) + 1, size(added.query))];
    box_count = [results.line_box_count(line(kept), 1); added.has_dummy];
    query = [query(kept, 1); added.query];
    [entries.block, order] = sort([block(kept, 1); added.block]);
    query = query(order);
    entries.box_count = box_count(order);
    entries.image_index = image_of(query);
    entries.text = mod(query, limit);

    [box_entry, row] = twinbench.internal.expand(box_start(order), entries.box_count);
    scores = [results.scores; 0];
    rises = diff(scores(row), 1, 1) > 0 & diff(box_entry, 1, 1) == 0;
    unsorted = unique(box_entry([false(min(numel(row), 1)); rises]));
    notes.add('file-order', numel(unsorted));
    if ~ismember('file-order', quirks) && ~isempty(unsorted)
        box = find(ismember(box_entry, unsorted));
        [~, by_score] = sortrows([box_entry(box), -scores(row(box))]);
        row(box) = row(box(by_score));
    end
    entries.scores = scores(row);
    entries = with_pairs(entries, query, box_entry, row, truth, results);
end

function entries = with_pairs(entries, query, box_entry, row, truth, results)
    [positive, place] = ismember(query, truth.positive);
    if ~any(positive)
        error('twinbench:nlvd:noPositives', ...
              ['No scored query has a true box, so there is no score. Check that the results ', ...
               'answer the queries of this level and these annotations.']);
    end
    place = max(place, 1);
    entries.truth_count = truth.box_count(place) .* positive;
    [entries.copy_entry, entries.copy_truth] = twinbench.internal.expand(truth.box_start(place), ...
                                                                         entries.truth_count);
    copy_start = twinbench.internal.starts_of(entries.truth_count);
    positive_box = twinbench.internal.where(positive(box_entry));
    entry = box_entry(positive_box);
    [pair, entries.pair_copy] = twinbench.internal.expand(copy_start(entry), ...
                                                          entries.truth_count(entry));
    entries.pair_box = positive_box(pair, 1);

    row = row(entries.pair_box, 1);
    is_real = row <= numel(results.scores);
    predicted = zeros(numel(row), 4);
    predicted(is_real, :) = results.boxes(row(is_real), :);
    true_boxes = truth.boxes(entries.copy_truth(entries.pair_copy), :);
    entries.pair_iou = twinbench.internal.pixel_iou(predicted, true_boxes);
    entries.pair_top = max(predicted(:, 1), true_boxes(:, 1));
end

function index = image_of(query)
    index = floor(query / twinbench.nlvd.internal.id_limit()) + 1;
end

function first_block = first_block_of_image(truth, query, block)
    % Each image's first block that has a line, or 0.
    first = twinbench.internal.is_first(image_of(query));
    first_block = zeros(size(truth.images));
    first_block(image_of(query(first))) = block(first);
end

function added = unanswered(truth, query, block, level, quirks, notes)
    % The block, the query and the number of dummy boxes of each entry to add.
    limit = twinbench.nlvd.internal.id_limit();
    first_block = first_block_of_image(truth, query, block);
    asked_count = twinbench.internal.sum_by(image_of(truth.asked), 1, numel(truth.images));
    answered = first_block(image_of(truth.asked), 1) > 0;
    notes.add('missing-images', nnz(asked_count > 0 & first_block == 0), 'total', nnz(asked_count));

    if level > 0 && ismember('missing-queries', quirks)
        % The published tool completes each block by itself, also where an image has several.
        first = twinbench.internal.is_first(block);
        blocks = block(first, 1);
        image_index = image_of(query(first, 1));
        asked_start = twinbench.internal.starts_of(asked_count);
        [owner, place] = twinbench.internal.expand(asked_start(image_index), ...
                                                   asked_count(image_index));
        wanted = struct('block', blocks(owner, 1), 'query', truth.asked(place, 1));
        lacks = ~ismember(wanted.block * limit + mod(wanted.query, limit), ...
                          block * limit + mod(query, limit));
        added = twinbench.internal.take(wanted, lacks);
        added.has_dummy = double(ismember(added.query, truth.positive));
    else
        added.query = truth.asked(answered & ~ismember(truth.asked, query), 1);
        added.block = first_block(image_of(added.query), 1);
        added.has_dummy = zeros(size(added.query));
    end
    notes.add('missing-queries', numel(added.query));
    if level == 0 && ismember('missing-queries', quirks)
        added = twinbench.internal.take(added, []);
    end

    absent = truth.asked(~answered & ~ismember('missing-images', quirks), 1);
    added.block = [added.block; max([block; 0]) + image_of(absent)];
    added.query = [added.query; absent];
    added.has_dummy = [added.has_dummy; zeros(size(absent))];
end
