classdef detection
    %DETECTION Merge near-duplicate truth, match and rank the boxes, and find their AP.

    methods (Static)

        function matched = find_hits(entries, truth, run)
            %FIND_HITS Mark the true positives at each threshold.
            %   MATCHED has as much of the entries as ranking needs, in their order, so that the rest can
            %   be freed. Its live_entry has the entry of each true box that merging leaves.
            %
            %   Its overlaps have a row for each positive entry in line, image_index, text, box_count,
            %   copy_count and top_iou: the first box's largest, even with a copy that merging removes. For
            %   each copy of a true box they have copy_truth and alive. For each box, in the order of
            %   matching, they have box_position, the live copy that it overlaps most, their iou, and
            %   whether it is correct at each threshold.
            overlaps = match(entries, truth, run);
            hit = twinbench.core.groups.where(any(overlaps.correct, 2));
            matched = struct('overlaps', overlaps, 'text', entries.text, ...
                             'image', truth.images(entries.image_index), ...
                             'score_start', entries.score_start, 'box_count', entries.box_count, ...
                             'live_entry', entries.copy_entry(overlaps.alive, 1), ...
                             'hit_entry', entries.box_entry(hit, 1), ...
                             'hit_position', entries.box_position(hit, 1), ...
                             'hit_correct', overlaps.correct(hit, :));
        end

        function detections = detect(matched, results, run)
            %DETECT List the entries phrase by phrase, and find the hits' places among all boxes.
            %   DETECTIONS has the phrases in string order (phrase_*), the entries phrase by phrase
            %   (entry_*), and the hits (hit_*, overall, in_phrase): the boxes that are correct at some
            %   threshold. AP needs the places of no other boxes, so those have no rows here. An entry's
            %   boxes are entry_box_count of the results' scores from entry_score_start on, and entry by
            %   entry they are in the order that breaks ties.
            [texts, phrase, order] = twinbench.scorers.nlvd.detection.by_phrase(matched.text);
            new_index = zeros(size(order));
            new_index(order) = 1:numel(order);
            detections.results = results;
            detections.overlaps = matched.overlaps;
            detections.entry_image = matched.image(order);
            detections.entry_phrase = phrase;
            live_entry = new_index(matched.live_entry, 1);
            detections.entry_positives = accumarray(live_entry, 1, size(order));
            detections.entry_score_start = matched.score_start(order);
            box_count = matched.box_count(order);
            detections.entry_box_count = box_count;
            detections.phrase_text = texts;
            detections.phrase_positives = accumarray(phrase(live_entry), 1, size(texts));
            detections.phrase_box_count = twinbench.core.groups.sum_by(phrase, box_count, numel(texts));
            run.note('map-denominator', nnz(detections.phrase_positives == 0), 'total', numel(texts));

            box_start = twinbench.core.groups.starts_of(box_count);
            hit_entry = new_index(matched.hit_entry, 1);
            % Sorting a line by score keeps equal scores in order, so places may go by the line as written.
            [marks, hit] = sort(box_start(hit_entry, 1) + matched.hit_position - 1);
            detections.hit_entry = hit_entry(hit, 1);
            detections.hit_position = matched.hit_position(hit, 1);
            detections.hit_correct = matched.hit_correct(hit, :);
            pairs = {'backend', run.options.backend, 'threads', run.options.threads};
            [detections.overall, detections.in_phrase] = ...
                twinbench.kernels.places.find_places(results.scores, detections.entry_score_start, ...
                                                     box_count, phrase, marks, pairs);
            run.note('tied-scores', nnz(detections.overall.equal > 1));
        end

        function [distinct, phrase, order] = by_phrase(text)
            %BY_PHRASE Sort ids stably as text (10, 100, 2, 9).
            %   PHRASE is each sorted row's place among DISTINCT.
            [text, by_number] = sort(text);
            start = find(twinbench.core.groups.opens_run(text));
            count = diff([start; numel(text) + 1], 1, 1);
            distinct = text(start);
            % Filled up with zeros to ten digits, ids compare as text; the stable sort puts 1 before 10.
            powers = cumprod([1; repmat(10, 9, 1)]);
            digit_count = twinbench.core.groups.count_up_to(powers, distinct);
            [~, as_text] = sort(distinct .* powers(11 - max(digit_count, 1)));
            distinct = distinct(as_text);
            [phrase, row] = twinbench.core.groups.expand(start(as_text), count(as_text));
            order = by_number(row);
        end

        function [global_ap, mean_ap] = average_precisions(detections, run)
            %AVERAGE_PRECISIONS gAP and mAP at each threshold, as rows.
            positives = detections.phrase_positives;
            global_ap = ap_by_group(ones(size(detections.hit_entry)), detections.overall, ...
                                    detections.hit_correct, sum(detections.phrase_box_count), ...
                                    sum(positives), run);
            phrase_count = nnz(positives > 0 | run.has('map-denominator'));
            mean_ap = sum(twinbench.scorers.nlvd.detection.phrase_ap(detections, run), 1) / phrase_count;
        end

        function ap = phrase_ap(detections, run)
            %PHRASE_AP AP as phrases by thresholds.
            ap = ap_by_group(detections.entry_phrase(detections.hit_entry, 1), detections.in_phrase, ...
                             detections.hit_correct, detections.phrase_box_count, ...
                             detections.phrase_positives, run);
        end

        function [precision, recall] = curve(detections, column, phrase)
            %CURVE The precision and the recall after each box, at the threshold in COLUMN.
            %   It ranks all boxes or, if given, those of the PHRASE with this index.
            hits = detections.hit_correct(:, column);
            if nargin < 3
                places = detections.overall;
                phrase = 1:numel(detections.phrase_text);
            else
                places = detections.in_phrase;
                hits = hits & detections.entry_phrase(detections.hit_entry, 1) == phrase;
            end
            correct = false(sum(detections.phrase_box_count(phrase)), 1);
            correct(places.larger(hits) + places.equal_before(hits) + 1) = true;
            found = cumsum(correct, 1);
            precision = found ./ (1:numel(found))';
            recall = found / sum(detections.phrase_positives(phrase));
        end

        function taken = boxes_taken(places, run)
            %BOXES_TAKEN How many of its group's boxes the curve has taken at the point that counts a hit.
            taken = places.larger + places.equal;
            if run.has('tied-scores')
                taken = places.larger + places.equal_before + 1;
            end
        end

    end
end

function overlaps = match(entries, truth, run)
    % Give each box the true box that it overlaps most, of those that merging leaves.
    %   It is correct if their IoU is over the threshold and no earlier box was correct on that one.
    [by_predictions, alive] = merged_both_ways(entries, truth);
    run.note('merge-truth', numel(unique(entries.copy_entry(by_predictions ~= alive))));
    if run.has('merge-truth')
        alive = by_predictions;
    end

    best = best_pairs(entries, twinbench.core.groups.where(alive(entries.pair_copy)));
    [copy, iou] = deal(entries.pair_copy(best, 1), entries.pair_iou(best, 1));
    thresholds = run.options.ap_thresholds;
    correct = false(numel(iou), numel(thresholds));
    for column = 1:numel(thresholds)
        claims = twinbench.core.groups.where(iou > thresholds(column));
        correct(claims(twinbench.core.groups.is_first(copy(claims, 1)), 1), column) = true;
    end

    positive = entries.copy_entry(twinbench.core.groups.opens_run(entries.copy_entry), 1);
    [box_count, copy_count] = deal(entries.box_count(positive, 1), entries.truth_count(positive, 1));
    pair_start = twinbench.core.groups.starts_of(box_count .* copy_count);
    [owner, first_pairs] = twinbench.core.groups.expand(pair_start, copy_count .* (box_count > 0));
    top_iou = accumarray([owner; 1], [entries.pair_iou(first_pairs, 1); 0], size(positive), @max);
    overlaps = struct('line', entries.line(positive, 1), 'image_index', entries.image_index(positive, 1), ...
                      'text', entries.text(positive, 1), 'box_count', box_count, ...
                      'copy_count', copy_count, 'top_iou', top_iou, 'copy_truth', entries.copy_truth, ...
                      'alive', alive, 'box_position', entries.box_position, 'copy', copy, 'iou', iou, ...
                      'correct', correct);
end

function best = best_pairs(entries, pairs)
    % Each box's best among these pairs. Most boxes have only one, which needs no search.
    is_best = twinbench.core.groups.opens_run(entries.pair_box(pairs));
    has_rival = ~is_best;
    has_rival(1:end - 1) = has_rival(1:end - 1) | has_rival(2:end);
    rivals = twinbench.core.groups.where(has_rival);
    contested = pairs(rivals, 1);
    winners = twinbench.core.groups.first_largest(entries.pair_box(contested, 1), ...
                                                  entries.pair_iou(contested, 1));
    is_best(rivals) = false;
    is_best(rivals(winners)) = true;
    best = pairs(is_best, 1);
end

function [by_predictions, by_order] = merged_both_ways(entries, truth)
    % The copies left alive when the predictions choose, and when their own order does.
    merge_iou = 0.9;
    entry = entries.copy_entry;
    copy_start = twinbench.core.groups.starts_of(entries.truth_count);
    [a, b] = twinbench.core.groups.expand(copy_start(entry), entries.truth_count(entry));
    boxes = truth.boxes(entries.copy_truth, :);
    near = a ~= b & twinbench.kit.boxes.iou(boxes(a, :), boxes(b, :), true) > merge_iou;
    a = a(near);
    b = b(near);
    may_merge = ismember(entry, entry(a));
    pairs = twinbench.core.groups.where(may_merge(entries.pair_copy));
    live_pairs = @(alive) pairs(alive(entries.pair_copy(pairs)));
    best_of_each_box = @(alive) entries.pair_copy(best_pairs(entries, live_pairs(alive)));
    by_predictions = merge_copies(entry, a, b, best_of_each_box);
    by_order = merge_copies(entry, a, b, @find);
end

function alive = merge_copies(copy_entry, a, b, choices)
    % Mark the true boxes that remain once near-duplicates, the pairs (A, B), have merged.
    %
    % The rule for one entry: choose true boxes one after another. A chosen box stays, and removes
    % every other whose IoU with it is over 0.9. Under published, each predicted box in line order
    % chooses the remaining true box that it overlaps most. Under strict, each remaining true box is
    % chosen in the order of the annotations. The function merged in tests/naive/nlvd.py is that loop.
    %
    % Here CHOICES(ALIVE) lists what would be chosen if nothing more were removed. A choice of a
    % box with no remaining duplicate changes nothing, so each round skips to the first choice that
    % does, in all entries at once.
    alive = true(size(copy_entry));
    while true
        chosen = choices(alive);
        chosen = chosen(ismember(chosen, a(alive(a) & alive(b))));
        if isempty(chosen)
            return
        end
        first_chosen = chosen(twinbench.core.groups.opens_run(copy_entry(chosen)));
        alive(b(ismember(a, first_chosen))) = false;
    end
end

function ap = ap_by_group(group, places, correct, box_count, positives, run)
    % AP as groups by thresholds, from each hit's place in its group. Recall rises only at correct
    % boxes, and precision peaks only there, so no other point needs to be built. The function
    % average_precision in tests/naive/nlvd.py builds them all.
    hit_rank = places.larger + places.equal_before + 1;
    taken = twinbench.scorers.nlvd.detection.boxes_taken(places, run);
    before = cumsum(box_count) - box_count;
    before = before(group, 1);
    position = before + hit_rank;
    [~, order] = sort(position);
    ap = zeros(numel(positives), size(correct, 2));
    for column = find(any(correct, 1))
        hits = order(correct(order, column));
        found = twinbench.core.groups.count_up_to(position(hits), before(hits) + taken(hits)) - ...
            twinbench.core.groups.count_up_to(position(hits), before(hits));
        raised = twinbench.kit.rates.envelope((found ./ taken(hits))', group(hits)')';
        ap(:, column) = accumarray(group(hits), raised, size(positives)) ./ max(positives, 1);
    end
end
