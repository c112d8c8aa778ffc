classdef breakdown
    %BREAKDOWN Why boxes are wrong at one threshold, and the AP that mending each kind regains.

    methods (Static)

        function content = error_table(matches, found, options, quirks)
            %ERROR_TABLE The count of each kind of error, and the AP that mending it alone regains.

            entries = matches.entries;
            cause = matches.causes((1:numel(matches.iou))');
            unfound = matches.alive;
            unfound(matches.copy(matches.correct)) = false;
            mendable = twinbench.core.groups.where(cause == matches.poor & unfound(matches.copy, 1));
            mendable = mendable(twinbench.core.groups.is_first(matches.copy(mendable)), 1);
            unfound(matches.copy(mendable)) = false;

            % All boxes are listed as in FOUND, and each entry ends with a spare for each missed true box.
            % A box with the lowest score is as good as absent.
            [~, ~, order] = twinbench.scorers.nlvd.detection.by_phrase(entries.text);
            [~, new_index] = sort(order);
            missed = twinbench.core.groups.sum_by(new_index(entries.copy_entry(unfound)), 1, numel(order));
            count = found.entry_box_count + missed;
            start = twinbench.core.groups.starts_of(count);
            [~, spare] = twinbench.core.groups.expand(start + found.entry_box_count, missed);
            place = start(new_index(entries.box_entry), 1) + entries.box_position - 1;
            [entry, box] = twinbench.core.groups.expand(found.entry_score_start, count);
            scores = found.results.scores(min(box, end), 1);
            scores(spare) = -realmax;
            is_negative = found.entry_positives(entry, 1) == 0;
            found.phrase_box_count = accumarray(found.entry_phrase, count);
            pairs = {'backend', options.backend, 'threads', options.threads};
            scored = @(values, hits) both_aps(found, values, count, entry, sort(hits), pairs, quirks);

            kinds = matches.error_names;
            counts = twinbench.core.groups.sum_by(cause(cause ~= matches.no_error), 1, numel(kinds));
            counts([matches.negative, matches.missed]) = [nnz(is_negative), numel(spare)];
            gains = zeros(numel(counts), 2);
            unmended = scored(scores, place(matches.correct, 1));
            for kind = find(counts')
                values = scores;
                hits = place(matches.correct, 1);
                values(place(cause == kind)) = -realmax;
                if kind == matches.negative
                    values(is_negative) = -realmax;
                elseif kind == matches.missed
                    values(spare) = realmax;
                    hits = [hits; spare]; %#ok<AGROW>
                elseif kind == matches.poor
                    values(place(mendable)) = scores(place(mendable));
                    hits = [hits; place(mendable, 1)]; %#ok<AGROW>
                end
                gains(kind, :) = scored(values, hits) - unmended;
            end
            content = struct('error', {kinds}, 'count', counts, 'gAP_regained', gains(:, 1), ...
                             'mAP_regained', gains(:, 2), ...
                             'threshold', repmat(matches.threshold, size(counts)));
        end

    end
end

function aps = both_aps(found, values, count, entry, hits, pairs, quirks)
    [found.overall, found.in_phrase] = ...
        twinbench.kernels.places.find_places(values, twinbench.core.groups.starts_of(count), count, ...
                                             found.entry_phrase, hits, pairs);
    found.hit_entry = entry(hits, 1);
    found.hit_correct = true(numel(hits), 1);
    [global_ap, mean_ap] = twinbench.scorers.nlvd.detection.average_precisions(found, quirks);
    aps = [global_ap, mean_ap];
end
