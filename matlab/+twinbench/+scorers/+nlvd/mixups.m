classdef mixups
    %MIXUPS Notes on boxes that were probably written in another convention.

    methods (Static)

        function note_mixups(results, truth, run)
            %NOTE_MIXUPS Judge the first box of each line; unless TRUTH is [], of each positive query's line.
            fewest_boxes = 5;
            line = results.located_line(1:min(end, twinbench.scorers.nlvd.results.sampled_lines()), 1);
            total = numel(line);
            if total < fewest_boxes
                return
            end
            boxes = results.boxes(twinbench.scorers.nlvd.results.first_boxes(results, line), :);

            % Fractions of the image lie in 0..1, or in 1..2 once Python's writer has added 1.
            tiny = nnz(all(boxes >= 0 & boxes <= 2, 2));
            inverted = nnz(any(boxes(:, 3:4) < boxes(:, 1:2), 2) & all(boxes(:, 3:4) > 0, 2));
            if tiny >= 0.9 * total
                run.note('unit-coordinates', tiny, 'total', total);
            elseif inverted >= max(0.2 * total, fewest_boxes)
                run.note('sizes-as-corners', inverted, 'total', total);
            elseif ~isempty(truth)
                [~, image_index] = ismember(results.block_image(results.line_block(line)), truth.images);
                query = (image_index - 1) * twinbench.scorers.nlvd.ids.id_limit() + results.line_text(line);
                place = twinbench.core.groups.find_sorted(query, truth.positive);
                [box, true_box] = twinbench.core.groups.expand(truth.box_start(place), ...
                                                               truth.box_count(place));
                note_other_readings(boxes(box, :), truth.boxes(true_box, :), run);
            end
        end

    end
end

function note_other_readings(boxes, true_boxes, run)
    hits = @(predicted, against) nnz(twinbench.kit.boxes.iou(predicted, against, true) >= 0.5);
    swapped = boxes(:, [2, 1, 4, 3]);
    unrelated = circshift(true_boxes, floor(size(true_boxes, 1) / 2), 1);
    given = hits(boxes, true_boxes);
    if twinbench.kit.mixups.reads_better(hits(swapped, true_boxes), given, hits(swapped, unrelated))
        run.note('swapped-axes', hits(swapped, true_boxes), 'given', given);
    end

    % A detector's own bias hides a shift of one pixel, so only exact copies are evidence.
    exact = @(shift) nnz(all(boxes + shift == true_boxes, 2));
    copies_at = @(shift) [exact(shift), exact(0), exact(-shift)];
    [shift, copies] = twinbench.kit.mixups.best_reading({1, 1; -1, -1}, copies_at);
    if ~isempty(shift)
        run.note('off-by-one', copies(1), 'given', copies(2), 'shift', shift);
    end
end
