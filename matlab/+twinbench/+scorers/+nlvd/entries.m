classdef entries
    %ENTRIES Decide what is scored: the entries, and the order of each one's boxes.

    methods (Static)

        function entries = select_entries(truth, results, run)
            %SELECT_ENTRIES Keep the lines that count, and add the queries that have none.
            %   ENTRIES has the scored queries in block order; the line of one that was added is 0. Each
            %   entry has its own copy of its query's true boxes, since a repeated line may claim them
            %   again. The boxes are those of the positive entries only, in the order that they are
            %   matched: box_rank counts in that order, and box_position within the line. A pair is one
            %   such box with one copy from the same entry.
            %
            %   The naive twins are completed (published) and one_per_query in tests/naive/nlvd.py.
            [entries, query] = scored_queries(truth, results, run);
            entries.image_index = image_of(query);
            entries.text = query - (entries.image_index - 1) * twinbench.scorers.nlvd.ids.id_limit();
            % An added entry's dummy box has the last score.
            score_start = [numel(results.scores); twinbench.core.groups.starts_of(results.line_box_count)];
            is_unsorted = [false; results.line_is_unsorted];
            from_one = entries.line + 1;
            entries.score_start = score_start(from_one, 1);
            is_unsorted = is_unsorted(from_one, 1);
            run.note('file-order', nnz(is_unsorted));

            % A line with boxes that was not located is known to be negative, and nearly all are such.
            may_be_positive = [true; results.line_box_count == 0];
            may_be_positive(results.located_line + 1) = true;
            tried = twinbench.core.groups.where(may_be_positive(from_one));
            place = twinbench.core.groups.find_sorted(query(tried, 1), truth.positive);
            positive = tried(place > 0, 1);
            place = place(place > 0, 1);
            if isempty(positive)
                error('twinbench:nlvd:noPositives', ...
                      ['No scored query has a true box, so there is no score. Check that the results ', ...
                       'answer the queries of this level and these annotations.']);
            end
            copy_count = truth.box_count(place);
            entries.truth_count = zeros(size(query));
            entries.truth_count(positive) = copy_count;
            [owner, entries.copy_truth] = twinbench.core.groups.expand(truth.box_start(place), copy_count);
            entries.copy_entry = positive(owner, 1);

            [owner, position] = twinbench.core.groups.expand(ones(size(positive)), ...
                                                             entries.box_count(positive));
            entries.box_entry = positive(owner, 1);
            entries.box_rank = position;
            box = twinbench.core.groups.where(is_unsorted(entries.box_entry));
            if ~run.has('file-order') && ~isempty(box)
                scores = results.scores(entries.score_start(entries.box_entry(box)) + position(box) - 1);
                [~, by_score] = sortrows([owner(box), -scores]);
                position(box) = position(box(by_score));
            end
            entries.box_position = position;

            copy_start = twinbench.core.groups.starts_of(copy_count);
            [entries.pair_box, entries.pair_copy] = twinbench.core.groups.expand(copy_start(owner), ...
                                                                                 copy_count(owner));
            line = entries.line(entries.box_entry, 1);
            row = zeros(size(line));
            row(line > 0) = twinbench.scorers.nlvd.results.first_boxes(results, line(line > 0)) + ...
                position(line > 0, 1) - 1;
            [entries.pair_iou, entries.pair_top] = overlaps(results.boxes, row(entries.pair_box, 1), ...
                                                            truth.boxes, ...
                                                            entries.copy_truth(entries.pair_copy, 1));
        end

    end
end

function [iou, top] = overlaps(boxes, row, true_boxes, true_row)
    % The IoU and the top of each pair's overlap. Row 0 is the dummy box, all zeros.
    [iou, top] = deal(zeros(size(row)));
    slice_pairs = 2^15;
    for first = 1:slice_pairs:numel(row)
        part = first:min(first + slice_pairs - 1, numel(row));
        here = row(part, 1);
        predicted = zeros(numel(here), 4);
        predicted(here > 0, :) = boxes(here(here > 0), :);
        against = true_boxes(true_row(part), :);
        iou(part) = twinbench.kit.boxes.iou(predicted, against, true);
        top(part) = max(predicted(:, 1), against(:, 1));
    end
end

function [entries, query] = scored_queries(truth, results, run)
    % Each entry's block, line and box_count, and its query.
    block_image = twinbench.core.groups.find_sorted(results.block_image, truth.images);
    line = twinbench.core.groups.where(block_image(results.line_block) > 0);
    block = results.line_block(line, 1);
    query = (block_image(block, 1) - 1) * twinbench.scorers.nlvd.ids.id_limit() + ...
        results.line_text(line, 1);
    box_count = results.line_box_count(line, 1);
    run.note('empty-answers', nnz(ismember(query(box_count == 0), truth.positive)));
    if is_complete(truth, query, block_image)
        entries = struct('block', block, 'line', line, 'box_count', box_count);
        return
    end

    asked_place = twinbench.core.groups.find_sorted(query, truth.asked);
    asked = asked_place > 0;
    is_answered = false(size(truth.asked));
    is_answered(asked_place(asked)) = true;
    first = true(size(query));
    if nnz(is_answered) < numel(query)
        first = twinbench.core.groups.is_first(query);
    end
    run.note('repeated-lines', nnz(~first));
    run.note('extra-queries', nnz(~asked));
    image_index = block_image(block, 1);
    if ~run.has('repeated-lines')
        first_block = first_block_of_image(truth, image_index, block);
        block = first_block(image_index, 1);
    end
    added = unanswered(truth, image_index, asked_place, is_answered, block, run);
    kept = (first | run.has('repeated-lines')) & ...
        (asked | run.has('extra-queries'));

    entries.block = [block(kept, 1); added.block];
    entries.line = [line(kept, 1); zeros(size(added.query))];
    entries.box_count = [box_count(kept, 1); added.has_dummy];
    query = [query(kept, 1); added.query];
    if ~issorted(entries.block)
        [~, order] = sort(entries.block);
        entries = twinbench.core.groups.take(entries, order);
        query = query(order);
    end
end

function answer = is_complete(truth, query, block_image)
    % True if each query has one line and no image has two blocks, so that nothing is noted.
    answer = numel(query) == numel(truth.asked) && all(diff(sort(block_image(block_image > 0)))) && ...
        all(sort(query) == truth.asked);
end

function index = image_of(query)
    index = floor(query / twinbench.scorers.nlvd.ids.id_limit()) + 1;
end

function first_block = first_block_of_image(truth, image_index, block)
    % Each image's first block that has a line, or 0.
    first = first_of_runs(image_index);
    first_block = zeros(size(truth.images));
    first_block(image_index(first)) = block(first);
end

function first = first_of_runs(keys)
    % Where each key first occurs, for keys that come in long runs.
    opening = twinbench.core.groups.where(twinbench.core.groups.opens_run(keys));
    first = opening(twinbench.core.groups.is_first(keys(opening)), 1);
end

function added = unanswered(truth, image_index, asked_place, is_answered, block, run)
    % The block, the query and the number of dummy boxes of each entry to add.
    first_block = first_block_of_image(truth, image_index, block);
    asked_count = twinbench.scorers.nlvd.truth.asked_counts(truth);
    has_block = first_block > 0;
    answered = has_block(image_of(truth.asked), 1);
    run.note('missing-images', nnz(asked_count > 0 & ~has_block), 'total', nnz(asked_count));

    if run.options.level > 0 && run.has('missing-queries')
        % The published tool completes each block by itself, also where an image has several.
        first = first_of_runs(block);
        blocks = block(first, 1);
        asked_start = twinbench.core.groups.starts_of(asked_count);
        list_start = asked_start(image_index(first), 1);
        list_count = asked_count(image_index(first), 1);
        % With the blocks' query lists end to end, a block's shift leads to its own list.
        shift = zeros(max([block; 0]), 1);
        shift(blocks) = twinbench.core.groups.starts_of(list_count) - list_start;
        place = asked_place + shift(block, 1);
        lacks = true(sum(list_count), 1);
        lacks(place(asked_place > 0)) = false;
        lacks = twinbench.core.groups.where(lacks);
        filled = twinbench.core.groups.where(list_count > 0);
        owner = twinbench.core.groups.count_up_to(twinbench.core.groups.starts_of(list_count(filled)), ...
                                                  lacks);
        added.block = blocks(filled(owner), 1);
        added.query = truth.asked(lacks - shift(added.block, 1), 1);
        added.has_dummy = double(ismember(added.query, truth.positive));
    else
        added.query = truth.asked(answered & ~is_answered, 1);
        added.block = first_block(image_of(added.query), 1);
        added.has_dummy = zeros(size(added.query));
    end
    run.note('missing-queries', numel(added.query));
    if run.options.level == 0 && run.has('missing-queries')
        added = twinbench.core.groups.take(added, []);
    end

    absent = truth.asked(~answered & ~run.has('missing-images'), 1);
    added.block = [added.block; max([block; 0]) + image_of(absent)];
    added.query = [added.query; absent];
    added.has_dummy = [added.has_dummy; zeros(size(absent))];
end
