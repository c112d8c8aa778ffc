classdef mixups
    %MIXUPS Notes on detections that were probably written in another convention.

    methods (Static)

        function note_mixups(results, image, score, run)
            %NOTE_MIXUPS Judge the sound detections of known images that have the highest scores.
            most_boxes = 2000;
            most_on_an_image = 100;  % This keeps the pairs few.
            [codes, shifts] = deal({'shifted-items', 'shifted-ids'}, [1, -1]);
            best = twinbench.core.groups.where(image > 0 & ~isnan(results.box(:, 1)));
            [~, order] = sort(-score(best));
            best = best(order(1:min(end, most_boxes)), 1);
            listed = results.truth.annotations;
            listed = twinbench.core.groups.take(listed, listed.image > 0 & ~listed.is_crowd);

            written = twinbench.kit.box_options.rows_of(results.written, best);
            sizes = results.truth.images.size(listed.image, :);
            sides = {image(best, 1), twinbench.kit.boxes.corners(listed.box), listed.image};
            if results.takes_options
                twinbench.kit.box_options.note_mixup(written, sides{:}, sizes, [], shifts, codes, run);
            else
                found = twinbench.kit.box_mixups.find_reading(written.numbers, sides{:}, ...
                                                              written.box_format, sizes, [], shifts);
                if ~isempty(found)
                    twinbench.kit.box_notes.note_reading(found, written.box_format, codes, run);
                end
            end

            [own, order] = sort(image(best, 1));
            counts = twinbench.core.groups.sum_by(own, 1, numel(results.truth.images.id));
            best = best(order(counts(own) <= most_on_an_image), 1);
            pairs = twinbench.kit.average_precision.close_pairs(image(best, 1), results.box(best, :), ...
                                                                listed.image, listed.box, listed.is_crowd);
            label = results.given.label(best(pairs.pred), 1);
            note_numbering(results, label, pairs.truth, listed.category(pairs.truth, 1), run);
        end

    end
end

function note_numbering(results, label, true_row, wanted, run)
    % Try other ways to number the categories, on the pairs of boxes that overlap.
    digits = regexp(results.given.labels, '^[0-9]{1,15}(?!\n)$', 'match', 'once');
    numbers = [NaN; reshape(str2double(digits), [], 1)];
    number = numbers(label + 1, 1);
    hits = @(category) numel(unique(true_row(category == wanted & wanted > 0)));
    given = hits(results.category_row(label + 1, 1));
    by_id = @(shift) twinbench.formats.coco.rows_of(number + shift, results.truth.categories.id);
    [most, best] = max(cellfun(hits, {by_id(0), by_id(1), by_id(-1), number + 1, number}));
    if twinbench.kit.mixups.reads_better(most, given, 0)
        run.note('renumbered-categories', most, 'numbering', run.entry.data.numberings{best}, 'given', given);
    end
end
