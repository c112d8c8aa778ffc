classdef detection
    %DETECTION Merge near-duplicate truth, match and rank the boxes, and find their AP.

    methods (Static)

        function detections = detect(entries, truth, results, options, quirks, run)
            %DETECT Merge near-duplicate truth, match the boxes at each threshold, and place the hits.
            %   DETECTIONS has the phrases in string order (phrase_*), the entries phrase by phrase
            %   (entry_*), and the hits (hit_*, overall, in_phrase): the boxes that are correct at some
            %   threshold. AP needs the places of no other boxes, so those have no rows here. An entry's
            %   boxes are entry_box_count of the results' scores from entry_score_start on, and entry by
            %   entry they are in the order that breaks ties.

            [alive, ~, correct] = twinbench.scorers.nlvd.detection.match(entries, truth, options.ap_thresholds, ...
                                                                quirks, run);
            [texts, phrase, order] = twinbench.scorers.nlvd.detection.by_phrase(entries.text);
            new_index = zeros(size(order));
            new_index(order) = 1:numel(order);
            detections.results = results;
            detections.entry_image = truth.images(entries.image_index(order));
            detections.entry_phrase = phrase;
            copy_entry = new_index(entries.copy_entry);
            detections.entry_positives = twinbench.core.groups.sum_by(copy_entry, alive, numel(order));
            detections.entry_score_start = entries.score_start(order);
            box_count = entries.box_count(order);
            detections.entry_box_count = box_count;
            detections.phrase_text = texts;
            detections.phrase_positives = twinbench.core.groups.sum_by(phrase(copy_entry), alive, ...
                                                                       numel(texts));
            detections.phrase_box_count = twinbench.core.groups.sum_by(phrase, box_count, numel(texts));
            run.note('map-denominator', nnz(detections.phrase_positives == 0), 'total', numel(texts));

            hit = twinbench.core.groups.where(any(correct, 2));
            box_start = twinbench.core.groups.starts_of(box_count);
            % Sorting a line by score keeps equal scores in order, so places may go by the line as written.
            [marks, by_mark] = sort(box_start(new_index(entries.box_entry(hit)), 1) + ...
                                    entries.box_position(hit, 1) - 1);
            hit = hit(by_mark, 1);
            detections.hit_entry = new_index(entries.box_entry(hit), 1);
            detections.hit_position = entries.box_position(hit, 1);
            detections.hit_correct = correct(hit, :);
            pairs = {'backend', options.backend, 'threads', options.threads};
            [detections.overall, detections.in_phrase] = ...
                twinbench.kernels.places.find_places(results.scores, detections.entry_score_start, box_count, ...
                                                     phrase, marks, pairs);
            run.note('tied-scores', nnz(detections.overall.equal > 1));
        end

        function [alive, best, correct] = match(entries, truth, thresholds, quirks, run)
            %MATCH The live copies, each box's best pair, and the true positives as boxes by thresholds.

            [by_predictions, alive] = merged_both_ways(entries, truth);
            run.note('merge-truth', numel(unique(entries.copy_entry(by_predictions ~= alive))));
            if ismember('merge-truth', quirks)
                alive = by_predictions;
            end

            best = best_pairs(entries, twinbench.core.groups.where(alive(entries.pair_copy)));
            correct = false(numel(entries.box_entry), numel(thresholds));
            for column = 1:numel(thresholds)
                claims = best(entries.pair_iou(best) > thresholds(column));
                claims = claims(twinbench.core.groups.is_first(entries.pair_copy(claims)));
                correct(entries.pair_box(claims), column) = true;
            end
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

        function [global_ap, mean_ap, phrase_ap] = average_precisions(detections, quirks)
            %AVERAGE_PRECISIONS gAP and mAP as rows, and AP as phrases by thresholds.

            positives = detections.phrase_positives;
            box_count = detections.phrase_box_count;
            phrase = detections.entry_phrase(detections.hit_entry, 1);
            global_ap = ap_by_group(ones(size(phrase)), detections.overall, detections.hit_correct, ...
                                    sum(box_count), sum(positives), quirks);
            phrase_ap = ap_by_group(phrase, detections.in_phrase, detections.hit_correct, box_count, ...
                                    positives, quirks);
            mean_ap = sum(phrase_ap, 1) / nnz(positives > 0 | ismember('map-denominator', quirks));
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

        function taken = boxes_taken(places, quirks)
            %BOXES_TAKEN How many of its group's boxes the curve has taken at the point that counts a hit.

            taken = places.larger + places.equal;
            if ismember('tied-scores', quirks)
                taken = places.larger + places.equal_before + 1;
            end
        end

    end
end

function best = best_pairs(entries, pairs)
    best = twinbench.core.groups.first_largest(entries.pair_box(pairs), entries.pair_iou(pairs));
    best = pairs(best);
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
        killers = killers(twinbench.core.groups.opens_run(copy_entry(killers)));
        alive(b(ismember(a, killers))) = false;
    end
end

function ap = ap_by_group(group, places, correct, box_count, positives, quirks)
    % AP as groups by thresholds, from each hit's place in its group. Recall rises only at correct
    % boxes, and precision peaks only there, so no other point needs to be built.
    hit_rank = places.larger + places.equal_before + 1;
    taken = twinbench.scorers.nlvd.detection.boxes_taken(places, quirks);
    before = cumsum(box_count) - box_count;
    before = before(group, 1);
    position = before + hit_rank;
    [~, order] = sort(position);
    ap = zeros(numel(positives), size(correct, 2));
    for column = find(any(correct, 1))
        hits = order(correct(order, column));
        found = twinbench.core.groups.count_up_to(position(hits), before(hits) + taken(hits)) - ...
            twinbench.core.groups.count_up_to(position(hits), before(hits));
        envelope = largest_from_here_on(group(hits), found ./ taken(hits));
        ap(:, column) = accumarray(group(hits), envelope, size(positives)) ./ max(positives, 1);
    end
end

function largest = largest_from_here_on(group, values)
    % An offset keeps the groups apart. It goes on ranks, since on the values it would round them.
    [distinct, ~, place] = unique(values);
    offset = group * numel(distinct);
    largest = distinct(flipud(cummax(flipud(place(:) - offset))) + offset);
end
