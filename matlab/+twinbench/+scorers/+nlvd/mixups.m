classdef mixups
    %MIXUPS Notes on boxes that were probably written in another convention.

    methods (Static)

        function note_mixups(results, truth, run)
            %NOTE_MIXUPS Judge the first box of each line; unless TRUTH is [], of each positive query's line.
            line = results.located_line(1:min(end, twinbench.scorers.nlvd.results.sampled_lines()), 1);
            boxes = results.boxes(twinbench.scorers.nlvd.results.first_boxes(results, line), :);
            is_given = ~twinbench.scorers.nlvd.batches.are_set_aside(boxes);
            [line, boxes, total] = deal(line(is_given, 1), boxes(is_given, :), nnz(is_given));
            if total < fewest_boxes()
                return
            end

            % Fractions of the image lie in 0..1, or in 1..2 once Python's writer has added 1.
            tiny = nnz(all(boxes >= 0 & boxes <= 2, 2));
            inverted = nnz(any(boxes(:, 3:4) < boxes(:, 1:2), 2) & all(boxes(:, 3:4) > 0, 2));
            codes = {'swapped-axes', 'swapped-axes'};
            if tiny >= 0.9 * total
                run.note('unit-coordinates', tiny, 'total', total);
                codes(2, :) = {'box-scale', ''};
            elseif inverted >= max(0.2 * total, fewest_boxes())
                run.note('sizes-as-corners', inverted, 'total', total);
                codes(2, :) = {'sizes-as-corners', ''};
            end
            if isempty(truth)
                return
            end

            [~, image] = ismember(results.block_image(results.line_block(line)), truth.images);
            query = (image - 1) * twinbench.scorers.nlvd.ids.id_limit() + results.line_text(line);
            place = twinbench.core.groups.find_sorted(query, truth.positive);
            [box, row] = twinbench.core.groups.expand(truth.box_start(place), truth.box_count(place));
            box_format = 'yxyx';
            true_boxes = twinbench.kit.box_formats.as_corners(truth.boxes(row, :), box_format);
            sizes = twinbench.scorers.nlvd.mixups.image_sizes(truth, image(box));
            found = twinbench.kit.box_mixups.find_reading(boxes, (1:total)', true_boxes, box, box_format, ...
                                                          sizes, image(box));
            if ~isempty(found)
                twinbench.kit.box_notes.note_reading(found, box_format, codes, run);
            end
            note_off_by_one(boxes(box, :), truth.boxes(row, :), run);
        end

        function sizes = image_sizes(truth, image)
            %IMAGE_SIZES Estimate each image's width and height, as its many regions reach about to its edges.
            query_image = floor(truth.positive / twinbench.scorers.nlvd.ids.id_limit()) + 1;
            owner = query_image(twinbench.core.groups.expand(truth.box_start, truth.box_count), 1);
            reach = [accumarray(owner, truth.boxes(:, 4), [], @max), ...
                     accumarray(owner, truth.boxes(:, 3), [], @max)];
            reach(accumarray(owner, 1) < fewest_boxes(), :) = 0;
            sizes = reach(image, :);
        end

    end
end

function count = fewest_boxes()
    count = 5;
end

function note_off_by_one(boxes, true_boxes, run)
    % A detector's own bias hides a shift of one pixel, so only exact copies are evidence.
    exact = @(shift) nnz(all(boxes + shift == true_boxes, 2));
    copies_at = @(shift) [exact(shift), exact(0), exact(-shift)];
    [shift, copies] = twinbench.kit.mixups.best_reading({1, 1; -1, -1}, copies_at);
    if ~isempty(shift)
        run.note('off-by-one', copies(1), 'given', copies(2), 'shift', shift);
    end
end
