function detections = detect(entries, truth, results, options, quirks, notes)
    %DETECT Merge near-duplicate truth, match the boxes at each threshold, and place the hits.
    %   DETECTIONS has the phrases in string order (phrase_*), the entries phrase by phrase
    %   (entry_*), and the hits (hit_*, overall, in_phrase): the boxes that are correct at some
    %   threshold. AP needs the places of no other boxes, so those have no rows here. An entry's
    %   boxes are entry_box_count of the results' scores from entry_score_start on, and entry by
    %   entry they are in the order that breaks ties. The results also have the coordinates on a
    %   positive query's entry_line, which is 0 for an entry that was added.

    [by_predictions, alive] = merged_both_ways(entries, truth);
    notes.add('merge-truth', numel(unique(entries.copy_entry(by_predictions ~= alive))));
    if ismember('merge-truth', quirks)
        alive = by_predictions;
    end

    best = best_pairs(entries, twinbench.internal.where(alive(entries.pair_copy)));
    thresholds = options.ap_thresholds;
    correct = false(numel(entries.box_entry), numel(thresholds));
    for column = 1:numel(thresholds)
        claims = best(entries.pair_iou(best) > thresholds(column));
        claims = claims(twinbench.internal.is_first(entries.pair_copy(claims)));
        correct(entries.pair_box(claims), column) = true;
    end

    [texts, phrase, order] = by_phrase(entries.text);
    new_index = zeros(size(order));
    new_index(order) = 1:numel(order);
    detections.results = results;
    detections.entry_image = truth.images(entries.image_index(order));
    detections.entry_phrase = phrase;
    detections.entry_line = entries.line(order);
    copy_entry = new_index(entries.copy_entry);
    detections.entry_positives = twinbench.internal.sum_by(copy_entry, alive, numel(order));
    detections.entry_score_start = entries.score_start(order);
    box_count = entries.box_count(order);
    detections.entry_box_count = box_count;
    detections.phrase_text = texts;
    detections.phrase_positives = twinbench.internal.sum_by(phrase(copy_entry), alive, ...
                                                            numel(texts));
    detections.phrase_box_count = twinbench.internal.sum_by(phrase, box_count, numel(texts));
    notes.add('map-denominator', nnz(detections.phrase_positives == 0), 'total', numel(texts));

    hit = twinbench.internal.where(any(correct, 2));
    box_start = twinbench.internal.starts_of(box_count);
    % Sorting a line by score keeps equal scores in order, so places may go by the line as written.
    [marks, by_mark] = sort(box_start(new_index(entries.box_entry(hit)), 1) + ...
                            entries.box_position(hit, 1) - 1);
    hit = hit(by_mark, 1);
    detections.hit_entry = new_index(entries.box_entry(hit), 1);
    detections.hit_position = entries.box_position(hit, 1);
    detections.hit_correct = correct(hit, :);
    pairs = {'backend', options.backend, 'threads', options.threads};
    [detections.overall, detections.in_phrase] = ...
        twinbench.kernels.find_places(results.scores, detections.entry_score_start, box_count, ...
                                      phrase, marks, pairs);
    notes.add('tied-scores', nnz(detections.overall.equal > 1));
end

function [distinct, phrase, order] = by_phrase(text)
    % Sort ids stably as text (10, 100, 2, 9). PHRASE is each sorted row's place among DISTINCT.
    [text, by_number] = sort(text);
    start = find(twinbench.internal.opens_run(text));
    count = diff([start; numel(text) + 1], 1, 1);
    distinct = text(start);
    % Filled up with zeros to ten digits, ids compare as text; the stable sort puts 1 before 10.
    powers = cumprod([1; repmat(10, 9, 1)]);
    digit_count = twinbench.internal.count_up_to(powers, distinct);
    [~, as_text] = sort(distinct .* powers(11 - max(digit_count, 1)));
    distinct = distinct(as_text);
    [phrase, row] = twinbench.internal.expand(start(as_text), count(as_text));
    order = by_number(row);
end

function best = best_pairs(entries, pairs)
    best = twinbench.internal.first_largest(entries.pair_box(pairs), entries.pair_iou(pairs));
    best = pairs(best);
end

function [by_predictions, by_order] = merged_both_ways(entries, truth)
    % The copies left alive when the predictions choose, and when their own order does.
    merge_iou = 0.9;
    entry = entries.copy_entry;
    copy_start = twinbench.internal.starts_of(entries.truth_count);
    [a, b] = twinbench.internal.expand(copy_start(entry), entries.truth_count(entry));
    boxes = truth.boxes(entries.copy_truth, :);
    near = a ~= b & twinbench.internal.pixel_iou(boxes(a, :), boxes(b, :)) > merge_iou;
    a = a(near);
    b = b(near);
    may_merge = ismember(entry, entry(a));
    pairs = twinbench.internal.where(may_merge(entries.pair_copy));
    live_pairs = @(alive) pairs(alive(entries.pair_copy(pairs)));
    best_of_each_box = @(alive) entries.pair_copy(best_pairs(entries, live_pairs(alive)));
    by_predictions = merge_copies(entry, a, b, best_of_each_box);
    by_order = merge_copies(entry, a, b, @find);
end

function alive = merge_copies(copy_entry, a, b, visited)
    % Let each visited copy kill its near-duplicates, which the pairs (a, b) list both ways.
    % A visit to a copy with no live duplicate changes nothing, then or later. So each round jumps
    % to the first visit that matters in every entry at once, in place of a loop over boxes.
    alive = true(size(copy_entry));
    while true
        killers = visited(alive);
        killers = killers(ismember(killers, a(alive(a) & alive(b))));
        if isempty(killers)
            return
        end
        killers = killers(twinbench.internal.opens_run(copy_entry(killers)));
        alive(b(ismember(a, killers))) = false;
    end
end
