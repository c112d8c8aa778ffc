function detections = detect(entries, truth, results, options, quirks, run)
    %DETECT Merge near-duplicate truth, match the boxes at each threshold, and place the hits.
    %   DETECTIONS has the phrases in string order (phrase_*), the entries phrase by phrase
    %   (entry_*), and the hits (hit_*, overall, in_phrase): the boxes that are correct at some
    %   threshold. AP needs the places of no other boxes, so those have no rows here. An entry's
    %   boxes are entry_box_count of the results' scores from entry_score_start on, and entry by
    %   entry they are in the order that breaks ties.

    [alive, ~, correct] = twinbench.nlvd.internal.match(entries, truth, options.ap_thresholds, ...
                                                        quirks, run);
    [texts, phrase, order] = twinbench.nlvd.internal.by_phrase(entries.text);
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
