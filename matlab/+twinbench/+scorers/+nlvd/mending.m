classdef mending
    %MENDING The AP that is left when some boxes are dropped, made correct or added.
    %   No mend changes the order of the boxes that stay. So the positive entries' boxes are sorted once,
    %   the far more numerous others are only counted, and each mend takes two running sums.

    methods (Static)

        function both = rankings(matches, faults, run)
            %RANKINGS The ranking behind gAP and that behind mAP, as a struct array.
            %   Each has the order of the positive entries' boxes by falling score, group by group, with
            %   entry_group and each group's positives. The marks are the boxes that are correct or that a
            %   mend makes so, in that order. At the point that counts a mark, the curve of its mark_group
            %   has taken the boxes after before and up to last, and also some negatives: boxes of negative
            %   queries.
            [detections, entry] = deal(matches.detections, matches.box_entry);
            % The detections list the boxes in the order that breaks ties.
            start = twinbench.core.groups.starts_of(detections.entry_box_count);
            [place, listed] = sort(start(matches.listed(entry, 1), 1) + matches.box_position - 1);
            is_marked = matches.correct | faults.is_charged;
            is_marked(faults.leaders) = true;
            marks = is_marked(listed);
            taken = zeros(numel(entry), 2);
            taken(listed(marks), :) = taken_at(detections, start, place(marks, 1), run);

            [~, by_score] = sort(-matches.score(listed, 1));
            order = listed(by_score, 1);
            phrase = detections.entry_phrase(matches.listed, 1);
            positives = detections.phrase_positives;
            [~, by_phrase] = sort(phrase(entry(order, 1), 1));
            both = [ranking_of(matches, order, ones(size(phrase)), sum(positives), taken(:, 1), run)
                    ranking_of(matches, order(by_phrase, 1), phrase, positives, taken(:, 2), run)];
        end

        function ap = mended_ap(ranking, mend)
            %MENDED_AP The AP of each group after a change to the boxes.
            %   MEND marks the boxes that are then correct. It may mark those that are dropped, give for
            %   each entry how many correct boxes are added above all others, and say that it
            %   drops_negatives. The other boxes keep their rank.
            hits = mend.correct(ranking.marks, 1);
            [group, before, last] = deal(ranking.mark_group(hits, 1), ranking.before(hits, 1), ...
                                         ranking.last(hits, 1));
            taken = last - before + ranking.negatives(hits, 1) * ~isfield(mend, 'drops_negatives');
            if isfield(mend, 'dropped')
                dropped = cumsum([0; double(mend.dropped(ranking.order, 1))]);
                taken = taken - dropped(last + 1, 1) + dropped(before + 1, 1);
            end
            added = zeros(size(ranking.positives));
            if isfield(mend, 'added')
                added = twinbench.core.groups.sum_by(ranking.entry_group, mend.added, numel(added));
            end
            % Hits that share a point of the curve all get the precision of the last, through the envelope.
            found = twinbench.core.groups.place_in_run(group);
            precision = (found + added(group, 1)) ./ (taken + added(group, 1));
            raised = twinbench.kit.rates.envelope(precision', group');
            ap = (added + twinbench.core.groups.sum_by(group, raised, numel(added))) ./ ...
                max(ranking.positives, 1);
        end

    end
end

function taken = taken_at(detections, start, place, run)
    % For each of these places in the list, how many of all boxes its point counts, and of its phrase's.
    % Scoring has placed the hits, and fewer marks are quicker to place.
    hit_place = start(detections.hit_entry, 1) + detections.hit_position - 1;
    hit = twinbench.core.groups.find_sorted(place, hit_place);
    pairs = {'backend', run.options.backend, 'threads', run.options.threads};
    [overall, in_phrase] = ...
        twinbench.kernels.places.find_places(detections.results.scores, detections.entry_score_start, ...
                                             detections.entry_box_count, detections.entry_phrase, ...
                                             place(hit == 0, 1), pairs);
    counts = @(places) twinbench.scorers.nlvd.detection.boxes_taken(places, run);
    taken = [counts(detections.overall), counts(detections.in_phrase); counts(overall), counts(in_phrase)];
    hit(hit == 0) = numel(hit_place) + (1:nnz(hit == 0));
    taken = taken(hit, :);
end

function ranking = ranking_of(matches, order, entry_group, positives, taken, run)
    % TAKEN counts all boxes of the group at a mark's point, and is 0 for other boxes.
    last = twinbench.core.groups.where(taken(order, 1) > 0);
    marks = order(last, 1);
    group = entry_group(matches.box_entry(order, 1), 1);
    sizes = twinbench.core.groups.sum_by(entry_group, matches.box_count, numel(positives));
    before = cumsum(sizes) - sizes;
    ranking = struct('order', order, 'entry_group', entry_group, 'positives', positives, 'marks', marks, ...
                     'mark_group', group(last, 1), 'before', before(group(last, 1), 1));
    if ~run.has('tied-scores')
        opens = twinbench.core.groups.opens_run(matches.score(order, 1), group);
        cuts = find([opens; true]);
        point = cumsum(opens, 1);
        last = cuts(point(last, 1) + 1, 1) - 1;
    end
    ranking.last = last;
    ranking.negatives = taken(marks, 1) - (last - ranking.before);
end
