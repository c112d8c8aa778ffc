classdef mixups
    %MIXUPS Notes on results that were probably written in another convention.

    methods (Static)

        function note_mixups(results, truth, run)
            %NOTE_MIXUPS Note results that were probably written in another convention.
            %   They are judged by themselves and, unless TRUTH is [], by where the true tables lie.

            found = results.layout;
            boxes = [found.tables.boxes; found.cells.boxes];
            tiny = nnz(all(boxes >= 0 & boxes <= 1, 2) & any(boxes > 0, 2));
            if tiny >= max(0.9 * size(boxes, 1), fewest())
                run.note('unit-coordinates', tiny, 'total', size(boxes, 1));
            elseif isempty(truth) || ~note_other_frame(results, truth, run)
                note_cells_in_crop(found, run);
                note_swapped_indices(found, run);
            end
            note_exclusive_ends(found, run);
        end

    end
end

function noted = note_other_frame(results, truth, run)
    % Note tables that fit with their axes swapped or scaled, and tell whether they do.
    most_tables = 2000;
    wanted.boxes = truth.layout.tables.boxes;
    wanted.counts = twinbench.core.groups.sum_by(truth.layout.table_page, 1, numel(truth.pages));
    page = results.page(results.layout.table_page, 1);
    boxes = results.layout.tables.boxes;
    used = find(wanted.counts(page, 1) > 0 & all(boxes(:, 3:4) > 0, 2), most_tables);
    noted = false;
    if numel(used) < fewest()
        return
    end
    page = page(used);
    boxes = boxes(used, :);
    [pages, ~, place] = unique(page);
    unrelated = pages(1 + mod(place(:) - 1 + floor(numel(pages) / 2), numel(pages)), 1);

    % A loose fit counts for the given reading, so that a detector's own bias is no evidence.
    given = hits(boxes, page, wanted, 0.6);
    true_reach = reach(wanted.boxes, truth.layout.table_page);
    scale = median(true_reach(pages, :) ./ reach(boxes, place(:)), 1);
    shown = floor(100 * scale + 0.5) / 100;
    for reading = {'swapped-axes', 'other-scale'; boxes(:, [2 1 4 3]), boxes .* [scale, scale]}
        near = hits(reading{2}, page, wanted, 0.8);
        noted = twinbench.kit.mixups.reads_better(near, given, ...
                                                  hits(reading{2}, unrelated, wanted, 0.8));
        if noted
            run.note(reading{1}, near, 'given', given, 'x', shown(1), 'y', shown(2));
            return
        end
    end
end

function count = hits(boxes, page, wanted, least)
    most_on_a_page = 50;
    starts = twinbench.core.groups.starts_of(wanted.counts);
    [i, j] = twinbench.core.groups.expand(starts(page), min(wanted.counts(page), most_on_a_page));
    overlap = @(a, b) twinbench.kit.boxes.overlap(a, b, false);
    a = boxes(i, :);
    b = wanted.boxes(j, :);
    shared = overlap(a, b);
    either = overlap(a, a) + overlap(b, b) - shared;
    count = numel(unique(i(shared > 0 & shared >= least * either)));
end

function corner = reach(boxes, page)
    % How far right and down the tables of each page go.
    corner = max([accumarray(page, boxes(:, 3), [], @max), ...
                  accumarray(page, boxes(:, 4), [], @max)], 0);
end

function note_cells_in_crop(found, run)
    frame = found.tables.boxes(found.cell_table, :);
    centre = centres(found.cells.boxes);
    inside = @(point) nnz(all(point > frame(:, 1:2) & point < frame(:, 3:4), 2));
    given = inside(centre);
    moved = inside(centre + frame(:, 1:2));
    if moved >= 0.9 * size(centre, 1) && twinbench.kit.mixups.reads_better(moved, given, 0)
        run.note('cells-in-crop', moved, 'total', size(centre, 1), 'given', given);
    end
end

function note_swapped_indices(found, run)
    % Both directions must be wrong: a table that is turned on its side has only one so.
    [count, total] = deal(0);
    for k = 1:2
        [a, b] = successive(found, k);
        first = found.cells.boxes(a, :);
        second = found.cells.boxes(b, :);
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

function note_exclusive_ends(found, run)
    spans = found.spans;
    spanning = nnz(all(spans(:, 3:4) > spans(:, 1:2), 2));
    if spanning >= max(0.9 * size(spans, 1), fewest())
        [a, b] = successive(found, 2);
        if nnz(spans(a, 4) == spans(b, 2)) >= max(0.6 * numel(a), fewest())
            run.note('exclusive-ends', spanning, 'total', size(spans, 1));
        end
    end
end

function [a, b] = successive(found, k)
    % The cells that start one after another in a column (K is 1) or a row (K is 2).
    [sorted, order] = sortrows([found.cell_table, found.spans(:, [3 - k, k])]);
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
