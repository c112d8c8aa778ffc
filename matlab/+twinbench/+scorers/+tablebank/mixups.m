classdef mixups
    %MIXUPS Notes on detections that were probably written in another convention.

    methods (Static)

        function note_mixups(results, truth, run)
            %NOTE_MIXUPS Look at the detections with the highest scores, and note at most one mix-up.
            %   TRUTH may be [].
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
            inverted = nnz(twinbench.scorers.tablebank.coco.are_inverted(boxes));
            if tiny >= 0.9 * total
                run.note('unit-coordinates', tiny, 'total', total);
            elseif isempty(truth) || ~note_other_readings(results.image_id(best), boxes, truth, run)
                is_common = inverted >= max(0.2 * total, fewest_boxes);
                run.note('negative-sizes', inverted * is_common, 'total', total);
            end
        end

    end
end

function noted = note_other_readings(image_id, boxes, truth, run)
    % Note another way to read the boxes or ids that fits far better, and tell whether one does.
    own = pairs_of(image_id, truth, 0);
    unrelated = pairs_of(image_id, truth, floor(numel(truth.image_id) / 2));
    origin = [zeros(size(boxes, 1), 2), boxes(:, 1:2)];
    ways = {'swapped-axes', 0, boxes(:, [2, 1, 4, 3]), own
            'corners-as-sizes', 0, boxes - origin, own
            'sizes-as-corners', 0, boxes + origin, own
            'shifted-ids', 1, boxes, pairs_of(image_id + 1, truth, 0)
            'shifted-ids', -1, boxes, pairs_of(image_id - 1, truth, 0)};
    given = tables_hit(boxes, truth, own);
    % Each way is a reading at each least IoU, and what stands for it here is its hits.
    readings = cell(0, 2);
    for k = 1:size(ways, 1)
        [code, id_shift, read, pairs] = ways{k, :};
        hits = [tables_hit(read, truth, pairs), given, tables_hit(read, truth, unrelated)];
        readings = [readings; repmat({{code, id_shift}}, size(given)), num2cell(hits, 2)]; %#ok<AGROW>
    end
    [name, found] = twinbench.kit.mixups.best_reading(readings, @(hits) hits);
    if isempty(name)
        [name, found] = off_by_one(truth.box(own(:, 2), :) - boxes(own(:, 1), :));
    end
    noted = ~isempty(name);
    if noted
        run.note(name{1}, found(1), 'given', found(2), 'shift', name{2});
    end
end

function [name, found] = off_by_one(gaps)
    % Try moves of one pixel. A detector's own bias hides one, so only exact copies count.
    same_pixel = 0.01;
    copies = @(change) nnz(all(abs(gaps - change) < same_pixel, 2));
    readings = {{'off-by-one', 1}, [1, 1, 1, 1]
                {'off-by-one', -1}, [-1, -1, -1, -1]
                {'off-by-one-sizes', 1}, [0, 0, 1, 1]
                {'off-by-one-sizes', -1}, [0, 0, -1, -1]};
    given = copies(0);
    hits = @(change) [copies(change), given, copies(-change)];
    [name, found] = twinbench.kit.mixups.best_reading(readings, hits);
end

function pairs = pairs_of(image_id, truth, page_shift)
    % Rows (box, table) that pair each detection with the tables of the page that lies PAGE_SHIFT
    % after its own. A page with many tables is no evidence, which keeps the pairs few.
    most_tables = 50;
    count = numel(truth.image_id);
    tables = twinbench.core.groups.sum_by(truth.page, 1, count);
    usable = twinbench.core.groups.where(tables(truth.page) <= most_tables);
    page = twinbench.scorers.tablebank.coco.page_of(image_id, truth);
    page = (page > 0) .* (mod(page - 1 + page_shift, count) + 1);
    [box, place] = twinbench.kit.matching.pairs_within(page, truth.page(usable, 1));
    pairs = [box(:), usable(place, 1)];
end

function counts = tables_hit(boxes, truth, pairs)
    % Tables are counted, not detections, since near copies of one box are a single piece of luck.
    % The stricter overlap shows a wrong size on a large table near the origin.
    least_ious = [0.5; 0.8];
    iou = twinbench.kit.boxes.iou(boxes(pairs(:, 1), :), truth.box(pairs(:, 2), :), true);
    counts = arrayfun(@(least) numel(unique(pairs(iou >= least, 2))), least_ious);
end
