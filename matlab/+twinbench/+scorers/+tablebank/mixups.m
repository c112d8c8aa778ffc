classdef mixups
    %MIXUPS Notes on detections that were probably written in another convention.

    methods (Static)

        function note_mixups(found, truth, run)
            %NOTE_MIXUPS Notes on detections that were probably written in another convention.
            %   It judges the detections with the highest scores, and notes at most one mix-up. TRUTH may
            %   be [].

            most_boxes = 2000;
            fewest_boxes = 5;
            [~, best] = sort(-found.score);
            total = min(numel(best), most_boxes);
            if total < fewest_boxes
                return
            end
            best = best(1:total);
            boxes = found.box(best, :);
            tiny = nnz(all(abs(boxes) <= 2, 2) & any(boxes ~= fix(boxes), 2));
            inverted = nnz(any(boxes(:, 3:4) < boxes(:, 1:2), 2));
            if tiny >= 0.9 * total
                run.note('unit-coordinates', tiny, 'total', total);
            elseif isempty(truth) || ~note_other_reading(found.image_id(best), boxes, truth, run)
                is_common = inverted >= max(0.2 * total, fewest_boxes);
                run.note('negative-sizes', inverted * is_common, 'total', total);
            end
        end

    end
end

function noted = note_other_reading(image_id, boxes, truth, run)
    noted = true;
    own = pairs(image_id, truth, 0);
    unrelated = pairs(image_id, truth, floor(numel(truth.image_id) / 2));
    given = hits(boxes, truth, own);
    origin = [zeros(size(boxes, 1), 2), boxes(:, 1:2)];
    codes = {'swapped-axes', 'corners-as-sizes', 'sizes-as-corners', 'shifted-ids', 'shifted-ids'};
    readings = {boxes(:, [2, 1, 4, 3]), boxes - origin, boxes + origin, boxes, boxes};
    shifts = [0, 0, 0, 1, -1];
    for k = 1:numel(codes)
        paired = own;
        if shifts(k) ~= 0
            paired = pairs(image_id + shifts(k), truth, 0);
        end
        other = hits(readings{k}, truth, paired);
        chance = hits(readings{k}, truth, unrelated);
        level = find(arrayfun(@twinbench.kit.mixups.reads_better, other, given, chance), 1);
        if ~isempty(level)
            run.note(codes{k}, other(level), 'given', given(level), 'shift', shifts(k));
            return
        end
    end
    noted = note_one_pixel(truth.box(own(:, 2), :) - boxes(own(:, 1), :), run);
end

function noted = note_one_pixel(gaps, run)
    % A detector's own bias hides one pixel, so only exact copies are evidence.
    same_pixel = 0.01;
    copies = @(change) nnz(all(abs(gaps - change) < same_pixel, 2));
    codes = {'off-by-one', 'off-by-one-sizes'};
    moved = [1, 1, 1, 1; 0, 0, 1, 1];
    for k = 1:2
        for direction = [1, -1]
            change = direction * moved(k, :);
            noted = twinbench.kit.mixups.reads_better(copies(change), copies(0), copies(-change));
            if noted
                run.note(codes{k}, copies(change), 'given', copies(0), 'shift', direction);
                return
            end
        end
    end
end

function paired = pairs(image_id, truth, page_shift)
    % Rows (box, table). A page with many tables is no evidence, which keeps the pairs few.
    most_tables = 50;
    count = numel(truth.image_id);
    tables = twinbench.core.groups.sum_by(truth.page, 1, count);
    usable = twinbench.core.groups.where(tables(truth.page) <= most_tables);
    [known, page] = ismember(image_id, truth.image_id);
    page = known .* (mod(page - 1 + page_shift, count) + 1);
    [box, place] = twinbench.kit.matching.pairs_within(page, truth.page(usable, 1));
    paired = [box(:), usable(place, 1)];
end

function counts = hits(boxes, truth, paired)
    % Tables are counted, not detections, since near copies of one box are a single piece of luck.
    % The stricter overlap shows a wrong size on a large table near the origin.
    iou = twinbench.kit.boxes.iou(boxes(paired(:, 1), :), truth.box(paired(:, 2), :), true);
    counts = arrayfun(@(least) numel(unique(paired(iou >= least, 2))), [0.5, 0.8]);
end
