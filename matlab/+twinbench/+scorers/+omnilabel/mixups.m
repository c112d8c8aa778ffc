classdef mixups
    %MIXUPS Notes on detections that were probably written in another convention.

    methods (Static)

        function note_mixups(results, written, box, image, pair, truth, run)
            %NOTE_MIXUPS Judge the sound detections of known images that have the highest scores.
            most_boxes = 2000;
            most_on_an_image = 100;  % which keeps the overlaps few
            best = twinbench.core.groups.where(image > 0 & ~isnan(box(:, 1)));
            [~, order] = sort(-results.score(best, 1));
            best = best(order(1:min(end, most_boxes)), 1);
            boxes = truth.boxes;
            true_image = twinbench.scorers.omnilabel.truth.parts_of(boxes.pair, numel(truth.labels.id));

            [asked, kept] = deal(best(pair(best) > 0, 1), ~boxes.is_crowd);
            sample = twinbench.kit.box_options.rows_of(written, asked);
            corners = twinbench.kit.boxes.corners(boxes.box(kept, :));
            twinbench.kit.box_options.note_mixup(sample, pair(asked, 1), corners, boxes.pair(kept, 1), ...
                                                 truth.size(true_image(kept), :), true_image(kept, 1), ...
                                                 [], cell(0, 2), run);

            [sorted, order] = sort(image(best, 1));
            best = best(order(twinbench.core.groups.place_in_run(sorted) <= most_on_an_image), 1);
            near = twinbench.kit.average_precision.close_pairs(image(best, 1), box(best, :), true_image, ...
                                                               boxes.box, boxes.is_crowd);
            note_numbering(results.label_id(best(near.pred), 1), near.truth, truth, run);
        end

    end
end

function note_numbering(given, true_row, truth, run)
    % Try other ways to number the labels, on the detections and truths that overlap.
    pair = truth.boxes.pair(true_row, 1);
    [~, label] = twinbench.scorers.omnilabel.truth.parts_of(pair, numel(truth.labels.id));
    place = twinbench.core.groups.count_up_to(truth.pairs, pair) - ...
        twinbench.core.groups.count_up_to(truth.pairs, pair - label);
    own = truth.labels.id(label, 1);
    hits = @(numbered) numel(unique(true_row(given == numbered)));
    readings = [run.entry.data.numberings(:), {own - 1; own + 1; place - 1; place; label - 1; label}];
    [numbering, found] = twinbench.kit.mixups.best_reading(readings, @(ids) [hits(ids), hits(own), 0]);
    if ~isempty(found)
        run.note('renumbered-labels', found(1), 'numbering', numbering, 'given', found(2));
    end
end
