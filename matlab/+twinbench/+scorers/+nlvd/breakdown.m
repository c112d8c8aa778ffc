classdef breakdown
    %BREAKDOWN Why boxes are wrong at one threshold, and the AP that mending each kind regains.

    methods (Static)

        function matches = matches_at(detail, threshold, run)
            %MATCHES_AT Match the boxes of the positive entries again, since scoring keeps only the hits.
            %   MATCHES has truth, results, entries and threshold; alive for each copy of a true box; and for
            %   each box the live copy that it overlaps most, their iou, and whether it is correct.
            entries = twinbench.scorers.nlvd.scoring.entries_again(detail, run);
            [alive, best, correct] = ...
                twinbench.scorers.nlvd.detection.match(entries, detail.truth, threshold, run.aside());
            matches = struct('truth', detail.truth, 'results', detail.detections.results, ...
                             'entries', entries, 'threshold', threshold, 'alive', alive, ...
                             'copy', entries.pair_copy(best, 1), 'iou', entries.pair_iou(best, 1), ...
                             'correct', correct);
        end

        function values = coordinates(matches, boxes)
            %COORDINATES Those of some of the positive entries' boxes; zeros for a dummy box.
            line = matches.entries.line(matches.entries.box_entry(boxes), 1);
            values = zeros(numel(boxes), 4);
            first = twinbench.scorers.nlvd.results.first_boxes(matches.results, line(line > 0));
            position = matches.entries.box_position(boxes(line > 0), 1);
            values(line > 0, :) = matches.results.boxes(first + position - 1, :);
        end

        function cause = causes(matches, boxes)
            %CAUSES The kind of error of each of these boxes, as its place in ERRORS; 0 if it is correct.
            least_poor_iou = 0.1;
            kinds = kind_numbers();
            cause = repmat(kinds.background, numel(boxes), 1);
            cause(matches.iou(boxes) >= least_poor_iou) = kinds.poor;
            cause(matches.iou(boxes) > matches.threshold) = kinds.duplicate;
            cause(matches.correct(boxes)) = kinds.correct;
            elsewhere = twinbench.core.groups.where(cause == kinds.background);
            if ~isempty(elsewhere)
                cause(elsewhere(on_other_phrase(matches, boxes(elsewhere, 1)))) = kinds.other_phrase;
            end
        end

        function content = error_table(matches, detections, run)
            %ERROR_TABLE The count of each kind of error, and the AP that mending it alone regains.
            entries = matches.entries;
            errors = twinbench.scorers.nlvd.breakdown.errors();
            kinds = kind_numbers();
            cause = twinbench.scorers.nlvd.breakdown.causes(matches, (1:numel(matches.iou))');
            unfound = matches.alive;
            unfound(matches.copy(matches.correct)) = false;
            mendable = twinbench.core.groups.where(cause == kinds.poor & unfound(matches.copy, 1));
            mendable = mendable(twinbench.core.groups.is_first(matches.copy(mendable)), 1);
            unfound(matches.copy(mendable)) = false;

            % All boxes are listed as in DETECTIONS, and each entry ends with a spare for each missed
            % true box. A box with the lowest score is as good as absent.
            [~, ~, order] = twinbench.scorers.nlvd.detection.by_phrase(entries.text);
            [~, new_index] = sort(order);
            missed = twinbench.core.groups.sum_by(new_index(entries.copy_entry(unfound)), 1, numel(order));
            count = detections.entry_box_count + missed;
            start = twinbench.core.groups.starts_of(count);
            [~, spare] = twinbench.core.groups.expand(start + detections.entry_box_count, missed);
            place = start(new_index(entries.box_entry), 1) + entries.box_position - 1;
            [entry, box] = twinbench.core.groups.expand(detections.entry_score_start, count);
            scores = detections.results.scores(min(box, end), 1);
            scores(spare) = -realmax;
            is_negative = detections.entry_positives(entry, 1) == 0;
            detections.phrase_box_count = accumarray(detections.entry_phrase, count);
            aps_of = @(values, hits) both_aps(detections, values, count, entry, sort(hits), run);

            counts = twinbench.core.groups.sum_by(cause(cause ~= kinds.correct), 1, numel(errors));
            counts([kinds.negative, kinds.missed]) = [nnz(is_negative), numel(spare)];
            gains = zeros(numel(counts), 2);
            unmended = aps_of(scores, place(matches.correct, 1));
            for kind = find(counts')
                values = scores;
                hits = place(matches.correct, 1);
                values(place(cause == kind)) = -realmax;
                if kind == kinds.negative
                    values(is_negative) = -realmax;
                elseif kind == kinds.missed
                    values(spare) = realmax;
                    hits = [hits; spare]; %#ok<AGROW>
                elseif kind == kinds.poor
                    values(place(mendable)) = scores(place(mendable));
                    hits = [hits; place(mendable, 1)]; %#ok<AGROW>
                end
                gains(kind, :) = aps_of(values, hits) - unmended;
            end
            content = struct('error', {errors}, 'count', counts, 'gAP_regained', gains(:, 1), ...
                             'mAP_regained', gains(:, 2), ...
                             'threshold', repmat(matches.threshold, size(counts)));
        end

        function names = errors()
            %ERRORS The kinds of error, in the order of their numbers.
            names = {'poor localization'; 'duplicate'; 'another phrase''s region'; 'negative image'; ...
                     'background'; 'missed'};
        end

    end
end

function kinds = kind_numbers()
    kinds = struct('correct', 0, 'poor', 1, 'duplicate', 2, 'other_phrase', 3, 'negative', 4, ...
                   'background', 5, 'missed', 6);
end

function aps = both_aps(detections, values, count, entry, hits, run)
    pairs = {'backend', run.options.backend, 'threads', run.options.threads};
    [detections.overall, detections.in_phrase] = ...
        twinbench.kernels.places.find_places(values, twinbench.core.groups.starts_of(count), count, ...
                                             detections.entry_phrase, hits, pairs);
    detections.hit_entry = entry(hits, 1);
    detections.hit_correct = true(numel(hits), 1);
    [global_ap, mean_ap] = twinbench.scorers.nlvd.detection.average_precisions(detections, run);
    aps = [global_ap, mean_ap];
end

function marked = on_other_phrase(matches, boxes)
    % The boxes that would be correct for another phrase of their image.
    truth = matches.truth;
    entry = matches.entries.box_entry(boxes, 1);
    text = matches.entries.text(entry, 1);
    predicted = twinbench.scorers.nlvd.breakdown.coordinates(matches, boxes);
    query = truth.positive(twinbench.core.groups.expand([], truth.box_count), 1);
    limit = twinbench.scorers.nlvd.ids.id_limit();
    true_text = mod(query, limit);
    ends_of = @(image) [0; cumsum(accumarray(image, 1, [numel(truth.images), 1]))];
    [image, order] = sort(matches.entries.image_index(entry, 1));
    ends = ends_of(image);
    true_ends = ends_of(floor(query / limit) + 1);
    marked = false(size(boxes));
    for k = unique(image)'
        own = order(ends(k) + 1:ends(k + 1), 1);
        regions = true_ends(k) + 1:true_ends(k + 1);
        fits = all_ious(predicted(own, :), truth.boxes(regions, :)) > matches.threshold;
        marked(own) = any(fits & text(own, 1) ~= true_text(regions, 1)', 2);
    end
end

function iou = all_ious(a, b)
    % The IoU of every pair, without listing the pairs; 0 or NaN where none meet.
    side = @(k) max(min(a(:, k + 2), b(:, k + 2)') - max(a(:, k), b(:, k)') + 1, 0);
    shared = side(1) .* side(2);
    iou = shared ./ (twinbench.kit.boxes.area(a, true) + twinbench.kit.boxes.area(b, true)' - shared);
end
