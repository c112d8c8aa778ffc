classdef causes
    %CAUSES Why accuracy or gAP is lost, and the table of errors by kind.

    methods (Static)

        function answer = leads_with_accuracy(run)
            %LEADS_WITH_ACCURACY Whether acc@0.5, the first headline, is among the metrics.
            answer = run.options.level == 0 && any(run.options.acc_thresholds == accuracy_iou()) && ...
                any(run.options.ranks == 1);
        end

        function losses = accuracy_losses(matches, localizations, run)
            %ACCURACY_LOSSES Give each query whose first box misses one cause. Mending that makes it a hit.
            first_hit = localizations.first_hit(:, find(run.options.acc_thresholds == accuracy_iou(), 1));
            [weight, query_count] = deal(localizations.weight, numel(first_hit));
            is_empty = twinbench.scorers.nlvd.breakdown.is_empty(matches);
            can_hit = twinbench.core.groups.sum_by(matches.copy_entry, ~is_empty, query_count) > 0;
            has_box = matches.box_count > 0;
            first = twinbench.core.groups.starts_of(matches.box_count);
            first = by_score(matches, first(first_hit > 1 & can_hit & has_box, 1));

            iou = top_ious(matches, first);
            fits = iou >= accuracy_iou();
            is_low = ~fits & isfinite(first_hit(matches.box_entry(first, 1), 1));
            unfit = first(~fits & ~is_low, 1);
            kind = twinbench.scorers.nlvd.breakdown.wrong_kinds(matches, unfit, iou(~fits & ~is_low, 1), ...
                                                                accuracy_iou(), run);
            score = sum(weight(first_hit == 1)) / sum(weight);
            mended = @(entries) score + sum(weight(entries)) / sum(weight);
            of_queries = @(name, marked) twinbench.kit.causes.cause(name, nnz(marked), query_count, ...
                                                                    mended(marked), find(marked));
            of_boxes = @(name, boxes, out_of) ...
                twinbench.kit.causes.cause(name, numel(boxes), out_of, ...
                                           mended(matches.box_entry(boxes)), boxes);

            found = [of_queries('no answer', can_hit & ~has_box), ...
                     of_boxes('right box ranked low', first(is_low), query_count)];
            for named = kind_names()'
                found(end + 1) = of_boxes(named{2}, unfit(kind == named{1}), nnz(has_box)); %#ok<AGROW>
            end
            found = [found, of_queries('empty true box', ~can_hit), ...
                     of_boxes('top edge', first(fits), nnz(has_box))];
            losses = struct('metric', ['acc@', twinbench.core.options.value_text(accuracy_iou())], ...
                            'score', score, 'causes', found);
        end

        function losses = detection_losses(matches, faults, ranking)
            %DETECTION_LOSSES Give each wrong box, and each true box that is charged to none, one cause.
            [correct, entry] = deal(matches.correct, matches.box_entry);
            [box_total, query_count] = deal(sum(matches.detections.phrase_box_count), numel(matches.text));
            is_dummy = matches.first_row(entry, 1) == 0 & ~correct;
            gap = @(varargin) twinbench.scorers.nlvd.mending.mended_ap(ranking, struct(varargin{:}));
            cause = @(varargin) twinbench.kit.causes.cause(varargin{:});
            of_true_boxes = @(name, counts, dropped) ...
                unfound_cause(matches, name, counts, gap('correct', correct, 'dropped', dropped));

            % The outranked box takes the score of its leader, which is as if it took that one's place.
            [raised, passed] = deal(correct, faults.is_outranking);
            [raised(faults.leaders), raised(faults.outranked)] = deal(true, false);
            [passed(faults.leaders), passed(faults.outranked)] = deal(false, true);
            % A dummy box that happens to touch its true box is charged with it, and is still no answer.
            unanswered = faults.unanswered + ...
                twinbench.core.groups.sum_by(entry(is_dummy & faults.is_charged), 1, query_count);
            found = [of_true_boxes('no answer', unanswered, is_dummy), ...
                     cause('right box ranked low', numel(faults.leaders), query_count, ...
                           gap('correct', raised, 'dropped', passed), by_score(matches, faults.leaders))];
            for named = kind_names()'
                own = faults.kind == named{1} & ~faults.is_outranking & ~is_dummy;
                moved = own & faults.is_charged;
                % A box that leaves a true box unfound costs more than one that is only in the way.
                ranked = ranking.order(own(ranking.order), 1);
                worst = [first_rows(ranked(moved(ranked), 1)); first_rows(ranked)];
                found(end + 1) = cause(named{2}, numel(ranked), box_total, ...
                                       gap('correct', correct | moved, 'dropped', own & ~moved), ...
                                       worst(twinbench.core.groups.is_first(entry(worst)))); %#ok<AGROW>
            end
            found = [found, ...
                     cause('box for an absent phrase', box_total - numel(entry), box_total, ...
                           gap('correct', correct, 'drops_negatives', true), boldest_negatives(matches)), ...
                     of_true_boxes('empty true box', faults.empty, false(size(entry)))];
            losses = struct('metric', ['gAP@', twinbench.core.options.value_text(matches.threshold)], ...
                            'score', gap('correct', correct), 'causes', found);
        end

        function content = error_table(matches, faults, ranked, run)
            %ERROR_TABLE Each kind's count, and the gAP and mAP that mending it alone regains.
            kinds = twinbench.scorers.nlvd.breakdown.kinds();
            phrase_count = nnz(matches.detections.phrase_positives > 0 | run.has('map-denominator'));
            ap = @(k, mend) twinbench.scorers.nlvd.mending.mended_ap(ranked(k), mend);
            aps = @(mend) [ap(1, mend), sum(ap(2, mend)) / phrase_count];
            negatives = sum(matches.detections.phrase_box_count) - numel(faults.kind);
            errors = [{'poor localization'}, dropping(matches, faults, kinds.poor, true)
                      {'duplicate'}, dropping(matches, faults, kinds.duplicate, false)
                      {'another phrase''s region'}, dropping(matches, faults, kinds.other_phrase, false)
                      {'negative image', negatives, ...
                       struct('correct', matches.correct, 'drops_negatives', true)}
                      {'background'}, dropping(matches, faults, kinds.background, false)
                      {'missed', sum(faults.missed), ...
                       struct('correct', matches.correct, 'added', faults.missed)}];
            gains = cell2mat(cellfun(aps, errors(:, 3), 'UniformOutput', false)) - ...
                aps(struct('correct', matches.correct));
            content = struct('error', {errors(:, 1)}, 'count', cell2mat(errors(:, 2)), ...
                             'gAP_regained', gains(:, 1), 'mAP_regained', gains(:, 2), ...
                             'threshold', repmat(matches.threshold, size(errors, 1), 1));
        end

    end
end

function iou = accuracy_iou()
    iou = 0.5;
end

function named = kind_names()
    kinds = twinbench.scorers.nlvd.breakdown.kinds();
    named = {kinds.poor, 'loose box'
             kinds.other_phrase, 'another described object'
             kinds.background, 'box elsewhere'
             kinds.duplicate, 'duplicate box'};
end

function values = first_rows(values)
    % Far more than are drawn, as one query may have many of the worst boxes.
    values = values(1:min(500, end), 1);
end

function boxes = by_score(matches, boxes)
    [~, order] = sort(-matches.score(boxes, 1));
    boxes = boxes(order, 1);
end

function iou = top_ious(matches, boxes)
    % Localization merges no true boxes, and its own IoU may be that of the quirk top-edge.
    entry = matches.box_entry(boxes, 1);
    count = accumarray(matches.copy_entry, 1);
    start = twinbench.core.groups.starts_of(count);
    [owner, copy] = twinbench.core.groups.expand(start(entry, 1), count(entry, 1));
    predicted = twinbench.scorers.nlvd.breakdown.coordinates(matches, boxes(owner, 1));
    iou = twinbench.kit.boxes.iou(predicted, matches.truth.boxes(matches.copy_truth(copy, 1), :), true);
    iou = iou(twinbench.core.groups.first_largest(owner, iou), 1);
end

function one = unfound_cause(matches, name, counts, gap)
    % They are left out. Found by boxes that outrank all others, they would outweigh any cause.
    share = sum(counts) / nnz(matches.alive);
    mended = share;
    if any(matches.correct)
        mended = gap / (1 - share);
    end
    is_read = matches.first_row > 0;
    entries = [twinbench.core.groups.where(counts > 0 & ~is_read)
               twinbench.core.groups.where(counts > 0 & is_read)];
    one = twinbench.kit.causes.cause(name, numel(entries), numel(counts), mended, entries);
end

function counted = dropping(matches, faults, kind, moves)
    own = faults.kind == kind;
    moved = own & faults.is_charged & moves;
    counted = {nnz(own), struct('correct', matches.correct | moved, 'dropped', own & ~moved)};
end

function entries = boldest_negatives(matches)
    % The detections' entries for the results' bold lines, the highest score first.
    detections = matches.detections;
    [is_bold, place] = ismember(detections.entry_score_start, detections.results.bold_start);
    % An empty line starts where the next does, and a line with a bad id may now be positive.
    entries = twinbench.core.groups.where(is_bold & detections.entry_box_count > 0 & ...
                                          detections.entry_positives == 0);
    [~, order] = sort(place(entries, 1));
    entries = entries(order, 1);
end
