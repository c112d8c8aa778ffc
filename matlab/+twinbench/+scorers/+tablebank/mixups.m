classdef mixups
    %MIXUPS Notes on detections that were probably written in another convention.

    methods (Static)

        function note_mixups(results, truth, run)
            %NOTE_MIXUPS Judge the detections with the highest scores, by themselves and against any TRUTH.
            %   That may be [].
            most_boxes = 2000;
            fewest_boxes = 5;
            [~, best] = sort(-results.score);
            total = min(numel(best), most_boxes);
            if total < fewest_boxes
                return
            end
            best = best(1:total);
            boxes = results.box(best, :);
            tiny = nnz(all(abs(boxes) <= 2, 2) & any(boxes ~= fix(boxes), 2));
            is_tiny = tiny >= 0.9 * total;
            run.note('unit-coordinates', tiny * is_tiny, 'total', total);
            changes = {};
            if ~isempty(truth)
                written = twinbench.kit.box_options.rows_of(results.written, best);
                changes = note_reading(written, results.image_id(best), truth, is_tiny, run);
                note_off_by_one(boxes, results.image_id(best), truth, run);
            end
            inverted = nnz(twinbench.scorers.tablebank.coco.are_inverted(boxes));
            if inverted >= max(0.2 * total, fewest_boxes) && ~isequal(changes, {'sizes-as-corners'})
                run.note('negative-sizes', inverted, 'total', total);
            end
        end

    end
end

function changes = note_reading(written, image_id, truth, is_tiny, run)
    % Note another way to read the boxes or ids that fits far better, and return its changes.
    codes = {'swapped-axes', 'swapped-axes'
             'corners-as-sizes', 'corners-as-sizes'
             'sizes-as-corners', 'sizes-as-corners'
             'shifted-items', 'shifted-ids'};
    if is_tiny
        codes(end + 1, :) = {'box-scale', ''};
    end
    [true_id, sizes] = deal(truth.image_id(truth.page), truth.size(truth.page, :));
    changes = twinbench.kit.box_options.note_mixup(written, image_id, truth.box, true_id, sizes, [], ...
                                                   [1, -1], codes, run);
end

function note_off_by_one(boxes, image_id, truth, run)
    % Try moves of one pixel. A detector's own bias hides one, so only exact copies count.
    most_tables = 50;  % A page with more is no evidence, which keeps the pairs few.
    tables = twinbench.core.groups.sum_by(truth.page, 1, numel(truth.image_id));
    usable = twinbench.core.groups.where(tables(truth.page) <= most_tables);
    [box, place] = twinbench.kit.matching.pairs_within(image_id, truth.image_id(truth.page(usable)));
    gaps = truth.box(usable(place), :) - boxes(box, :);
    same_pixel = 0.01;
    copies = @(change) nnz(all(abs(gaps - change) < same_pixel, 2));
    readings = {{'off-by-one', 1}, [1, 1, 1, 1]
                {'off-by-one', -1}, [-1, -1, -1, -1]
                {'off-by-one-sizes', 1}, [0, 0, 1, 1]
                {'off-by-one-sizes', -1}, [0, 0, -1, -1]};
    given = copies(0);
    hits = @(change) [copies(change), given, copies(-change)];
    [name, found] = twinbench.kit.mixups.best_reading(readings, hits);
    if ~isempty(name)
        run.note(name{1}, found(1), 'given', given, 'shift', name{2});
    end
end
