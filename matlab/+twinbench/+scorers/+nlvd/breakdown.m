classdef breakdown
    %BREAKDOWN What is wrong with each box of the positive queries, at one threshold.

    methods (Static)

        function matches = matches_at(detail, column, run)
            %MATCHES_AT The overlaps of DETECTION.FIND_HITS, at the threshold in COLUMN.
            %   MATCHES also has truth, detections and threshold. Each entry gets listed (its place in the
            %   detections) and first_row (in the results' boxes, or 0 with a dummy box or none), each
            %   copy its copy_entry, and each box its box_entry and score.
            detections = detail.detections;
            matches = detections.overlaps;
            matches.truth = detail.truth;
            matches.detections = detections;
            matches.threshold = run.options.ap_thresholds(column);
            matches.correct = matches.correct(:, column);
            is_read = matches.line > 0 & matches.box_count > 0;
            [matches.first_row, matches.listed] = deal(zeros(size(is_read)));
            matches.first_row(is_read) = ...
                twinbench.scorers.nlvd.results.first_boxes(detections.results, matches.line(is_read, 1));
            [~, ~, order] = twinbench.scorers.nlvd.detection.by_phrase(matches.text);
            matches.listed(order) = find(detections.entry_positives);
            matches.copy_entry = twinbench.core.groups.expand([], matches.copy_count);
            matches.box_entry = twinbench.core.groups.expand([], matches.box_count);
            score_start = detections.entry_score_start(matches.listed(matches.box_entry, 1), 1);
            matches.score = detections.results.scores(score_start + matches.box_position - 1, 1);
        end

        function values = coordinates(matches, boxes)
            %COORDINATES Those of some of the boxes; zeros for a dummy box.
            first = matches.first_row(matches.box_entry(boxes, 1), 1);
            row = first + matches.box_position(boxes, 1) - 1;
            values = zeros(numel(boxes), 4);
            values(first > 0, :) = matches.detections.results.boxes(row(first > 0, 1), :);
        end

        function kind = wrong_kinds(matches, boxes, iou, threshold, run)
            %WRONG_KINDS The kinds of BOXES that fit none of their own true boxes, and have this IOU.
            least_poor_iou = 0.1;
            kinds = twinbench.scorers.nlvd.breakdown.kinds();
            kind = repmat(kinds.background, numel(boxes), 1);
            kind(iou >= least_poor_iou) = kinds.poor;
            elsewhere = twinbench.core.groups.where(kind == kinds.background);
            [truth, boxes] = deal(matches.truth, boxes(elsewhere, 1));
            entry = matches.box_entry(boxes, 1);
            own = struct('corners', twinbench.scorers.nlvd.breakdown.coordinates(matches, boxes), ...
                         'group', matches.image_index(entry, 1), 'label', matches.text(entry, 1));
            query = truth.positive(twinbench.core.groups.expand([], truth.box_count), 1);
            limit = twinbench.scorers.nlvd.ids.id_limit();
            regions = struct('corners', truth.boxes, 'group', floor(query / limit) + 1, ...
                             'label', mod(query, limit));
            pairs = {'backend', run.options.backend, 'threads', run.options.threads};
            other = twinbench.kernels.rivals.largest_iou(own, regions, pairs);
            kind(elsewhere(other > threshold)) = kinds.other_phrase;
        end

        function marked = is_empty(matches)
            %IS_EMPTY Mark the copies of true boxes that have no area, and so overlap nothing.
            boxes = matches.truth.boxes(matches.copy_truth, :);
            marked = min(boxes(:, 3:4) - boxes(:, 1:2), [], 2) <= -1;
        end

        function faults = faults_of(matches, run)
            %FAULTS_OF Sort the boxes into kinds, and charge the true boxes that are not found to them.
            %   Such a true box is charged to one box at most: to the first poor one on it, else to the next
            %   of its entry's boxes that lie elsewhere. FAULTS has each box's kind, is_charged and
            %   is_outranking: whether it is wrong and outscores all correct ones, in an entry with no
            %   charged box. The leaders are the highest of those in each entry, and outranked the highest
            %   correct boxes of the same entries. For each entry, missed counts the true boxes that have no
            %   correct or poor box; of those, empty have no area, and unanswered are charged to no box.
            kinds = twinbench.scorers.nlvd.breakdown.kinds();
            entry = matches.box_entry;
            count = @(entries) twinbench.core.groups.sum_by(entries, 1, numel(matches.text));
            kind = repmat(kinds.duplicate, size(entry));
            kind(matches.correct) = kinds.correct;
            unfit = twinbench.core.groups.where(matches.iou <= matches.threshold);
            kind(unfit) = twinbench.scorers.nlvd.breakdown.wrong_kinds(matches, unfit, ...
                                                                       matches.iou(unfit, 1), ...
                                                                       matches.threshold, run);
            faults.kind = kind;

            hits = twinbench.core.groups.where(matches.correct);
            unfound = matches.alive;
            unfound(matches.copy(hits)) = false;
            poor = twinbench.core.groups.where(kind == kinds.poor & unfound(matches.copy, 1));
            poor = poor(twinbench.core.groups.is_first(matches.copy(poor)), 1);
            unfound(matches.copy(poor)) = false;
            faults.missed = count(matches.copy_entry(unfound));
            is_empty = twinbench.scorers.nlvd.breakdown.is_empty(matches);
            faults.empty = count(matches.copy_entry(unfound & is_empty));
            wanted = faults.missed - faults.empty;
            stray = twinbench.core.groups.where(kind >= kinds.other_phrase & ...
                                                matches.first_row(entry, 1) > 0);
            stray = stray(twinbench.core.groups.place_in_run(entry(stray)) <= wanted(entry(stray), 1), 1);
            faults.unanswered = wanted - count(entry(stray));
            faults.is_charged = false(size(kind));
            faults.is_charged([poor; stray]) = true;

            highest = @(boxes) boxes(twinbench.core.groups.first_largest(entry(boxes), ...
                                                                         matches.score(boxes)), 1);
            best = highest(hits);
            to_beat = Inf(size(wanted));
            to_beat(entry(best)) = matches.score(best);
            to_beat(entry(faults.is_charged)) = Inf;
            faults.is_outranking = matches.score > to_beat(entry, 1);
            faults.leaders = highest(twinbench.core.groups.where(faults.is_outranking));
            faults.outranked = best(ismember(entry(best), entry(faults.leaders)), 1);
        end

        function numbers = kinds()
            %KINDS The number of each kind of box.
            numbers = struct('correct', 0, 'poor', 1, 'duplicate', 2, 'other_phrase', 3, 'background', 4);
        end

    end
end
