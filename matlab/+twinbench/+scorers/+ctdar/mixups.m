classdef mixups
    %MIXUPS Notes on results that were probably written in another convention.

    methods (Static)

        function note_mixups(pred, pred_page, truth, run)
            %NOTE_MIXUPS Judge the results by themselves and by where the true tables lie, if there are any.
            boxes = [pred.tables.boxes; pred.cells.boxes];
            tiny = nnz(all(boxes >= 0 & boxes <= 1, 2) & any(boxes > 0, 2));
            is_tiny = tiny >= max(0.9 * size(boxes, 1), fewest());
            run.note('unit-coordinates', tiny * is_tiny, 'total', size(boxes, 1));
            changes = note_reading(pred.tables, pred_page, truth, is_tiny, run);
            if ~is_tiny && ~any(strcmp(changes, 'swapped-axes'))
                note_cells_in_crop(pred, run);
                note_swapped_indices(pred, run);
            end
            note_exclusive_ends(pred, run);
            note_repeated_corners(pred.tables, pred_page, truth, run);
        end

    end
end

function changes = note_reading(tables, page, truth, is_tiny, run)
    % Note another way to read the tables that fits far better, and return its changes.
    most_tables = 2000;
    box_format = 'xyxy';
    codes = {'swapped-axes', 'swapped-axes'; 'flipped-y', 'other-scale'; 'box-scale', 'other-scale'};
    if is_tiny
        codes(end + 1, :) = {'box-scale', ''};
    end
    % A rectangle's first and third points keep the order of the numbers it was made from.
    numbers = tables.boxes;
    first = tables.start(tables.is_box);
    numbers(tables.is_box, :) = [tables.points(first, :), tables.points(first + 2, :)];
    used = 1:min(numel(page), most_tables);
    found = twinbench.kit.box_mixups.find_reading(numbers(used, :), page(used), truth.tables.boxes, ...
                                                  truth.table_page, box_format);
    changes = {};
    if ~isempty(found)
        twinbench.kit.box_notes.note_reading(found, box_format, codes, run);
        changes = twinbench.kit.box_notes.changes(found, box_format);
    end
end

function note_repeated_corners(tables, page, truth, run)
    % Note outlines of four or five points that lie on just three corners of their box.
    most_on_a_page = 50;
    matching_iou = 0.8;
    chosen = twinbench.core.groups.where(~tables.is_box & (tables.count == 4 | tables.count == 5));
    if isempty(chosen)
        return
    end
    points = tables.start(chosen) + mod(0:4, tables.count(chosen));
    x = reshape(tables.points(points, 1), [], 5);
    y = reshape(tables.points(points, 2), [], 5);
    boxes = tables.boxes(chosen, :);
    on_corners = (x == boxes(:, 1) | x == boxes(:, 3)) & (y == boxes(:, 2) | y == boxes(:, 4));
    corner = sort((x == boxes(:, 3)) + 2 * (y == boxes(:, 4)), 2);
    chosen = chosen(all(on_corners, 2) & sum(diff(corner, 1, 2) ~= 0, 2) == 2);
    if isempty(chosen)
        return
    end
    counts = twinbench.core.groups.sum_by(truth.table_page, 1, max([truth.table_page; page]));
    starts = twinbench.core.groups.starts_of(counts);
    [i, j] = twinbench.core.groups.expand(starts(page(chosen)), min(counts(page(chosen)), most_on_a_page));
    overlaps = twinbench.kit.boxes.iou(tables.boxes(chosen(i), :), truth.tables.boxes(j, :), false);
    matches = numel(unique(j(overlaps >= matching_iou)));
    evidence = '';
    if matches > 0
        evidence = [' Whole boxes would match ', twinbench.core.grammar.counted(matches, 'true table'), '.'];
    end
    run.note('repeated-corner', numel(chosen), {tables.source_of(chosen(1))}, 'evidence', evidence);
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
