classdef mixups
    %MIXUPS Notes on results that were probably written in another convention.

    methods (Static)

        function note_mixups(pred, pred_page, truth, run)
            %NOTE_MIXUPS Judge the results by themselves and by where the true tables lie, if there are any.
            boxes = [pred.tables.boxes; pred.cells.boxes];
            tiny = nnz(all(boxes >= 0 & boxes <= 1, 2) & any(boxes > 0, 2));
            if tiny >= max(0.9 * size(boxes, 1), fewest())
                run.note('unit-coordinates', tiny, 'total', size(boxes, 1));
            elseif ~note_other_readings(pred.tables.boxes, pred_page, truth, run)
                note_cells_in_crop(pred, run);
                note_swapped_indices(pred, run);
            end
            note_exclusive_ends(pred, run);
        end

    end
end

function is_noted = note_other_readings(boxes, page, truth, run)
    % Note tables that fit with their axes swapped or scaled, and tell whether they do.
    most_tables = 2000;
    wanted.boxes = truth.tables.boxes;
    wanted.counts = twinbench.core.groups.sum_by(truth.table_page, 1, max([truth.table_page; page; 0]));
    used = find(wanted.counts(page, 1) > 0 & all(boxes(:, 3:4) > 0, 2), most_tables);
    is_noted = false;
    if numel(used) < fewest()
        return
    end
    page = page(used);
    boxes = boxes(used, :);
    [pages, ~, place] = unique(page);
    unrelated = pages(1 + mod(place(:) - 1 + floor(numel(pages) / 2), numel(pages)), 1);

    % A loose fit counts for the given reading, so that a detector's own bias is no evidence.
    given = hit_count(boxes, page, wanted, 0.6);
    true_reach = reach(wanted.boxes, truth.table_page);
    scale = median(true_reach(pages, :) ./ reach(boxes, place(:)), 1);
    readings = {'swapped-axes', boxes(:, [2 1 4 3]); 'other-scale', boxes .* [scale, scale]};
    hits_of = @(read) [hit_count(read, page, wanted, 0.8), given, hit_count(read, unrelated, wanted, 0.8)];
    [code, hits] = twinbench.kit.mixups.best_reading(readings, hits_of);
    is_noted = ~isempty(code);
    if is_noted
        shown = floor(100 * scale + 0.5) / 100;
        run.note(code, hits(1), 'given', given, 'x', shown(1), 'y', shown(2));
    end
end

function total = hit_count(boxes, page, wanted, least)
    most_on_a_page = 50;
    starts = twinbench.core.groups.starts_of(wanted.counts);
    [i, j] = twinbench.core.groups.expand(starts(page), min(wanted.counts(page), most_on_a_page));
    total = numel(unique(i(twinbench.kit.boxes.iou(boxes(i, :), wanted.boxes(j, :), false) >= least)));
end

function corner = reach(boxes, page)
    % How far right and down the tables of each page go.
    corner = max([accumarray(page, boxes(:, 3), [], @max), ...
                  accumarray(page, boxes(:, 4), [], @max)], 0);
end

function note_cells_in_crop(pred, run)
    frame = pred.tables.boxes(pred.cell_table, :);
    centre = centres(pred.cells.boxes);
    inside = @(point) nnz(all(point > frame(:, 1:2) & point < frame(:, 3:4), 2));
    given = inside(centre);
    moved = inside(centre + frame(:, 1:2));
    if moved >= 0.9 * size(centre, 1) && twinbench.kit.mixups.reads_better(moved, given, 0)
        run.note('cells-in-crop', moved, 'total', size(centre, 1), 'given', given);
    end
end

function note_swapped_indices(pred, run)
    % Both directions must be wrong: a table that is turned on its side has only one so.
    [count, total] = deal(0);
    for k = 1:2
        [a, b] = successive(pred, k);
        first = pred.cells.boxes(a, :);
        second = pred.cells.boxes(b, :);
        % Index 1 is the row but coordinate 1 is x, so a step along K is the wrong way.
        centre = centres(second);
        level = first(:, 3 - k) < second(:, 5 - k) & second(:, 3 - k) < first(:, 5 - k);
        wrong = nnz(centre(:, k) > first(:, k + 2) & level);
        if wrong < max(0.8 * numel(a), fewest())
            return
        end
        count = count + wrong;
        total = total + numel(a);
    end
    run.note('swapped-indices', count, 'total', total);
end

function note_exclusive_ends(pred, run)
    spans = pred.spans;
    spanning = nnz(all(spans(:, 3:4) > spans(:, 1:2), 2));
    if spanning >= max(0.9 * size(spans, 1), fewest())
        [a, b] = successive(pred, 2);
        if nnz(spans(a, 4) == spans(b, 2)) >= max(0.6 * numel(a), fewest())
            run.note('exclusive-ends', spanning, 'total', size(spans, 1));
        end
    end
end

function [a, b] = successive(pred, k)
    % The cells that start one after another in a column (K is 1) or a row (K is 2).
    [sorted, order] = sortrows([pred.cell_table, pred.spans(:, [3 - k, k])]);
    steps = sorted(2:end, :) - sorted(1:end - 1, :);
    follows = find(steps(:, 1) == 0 & steps(:, 2) == 0 & steps(:, 3) > 0);
    a = order(follows);
    b = order(follows + 1);
end

function points = centres(boxes)
    points = (boxes(:, 1:2) + boxes(:, 3:4)) / 2;
end

function count = fewest()
    count = 5;
end
