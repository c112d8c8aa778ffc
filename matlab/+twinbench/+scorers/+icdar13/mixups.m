classdef mixups
    %MIXUPS Notes on results that were probably written in another convention.

    methods (Static)

        function note_mixups(results, names, truth, task, run)
            %NOTE_MIXUPS Notes on results that were probably written in another convention.
            %   NAMES has the document of each file. Most mix-ups show only if TRUTH is not [].

            fewest_boxes = 5;
            longest_side = 1224;  % Of a tabloid sheet, in points.
            if strcmp(task, 'str')
                note_cells(results, names, run);
                if ~isempty(truth)
                    note_transposed(results, truth.tables, run);
                end
                return
            end
            boxes = results.corners(~isnan(results.box(:, 1)), :);
            total = size(boxes, 1);
            run.note('reversed-corners', nnz(any(boxes(:, 3:4) < boxes(:, 1:2), 2)));
            tiny = nnz(all(boxes >= 0 & boxes <= 1.05, 2) & any(boxes ~= fix(boxes), 2));
            large = nnz(any(boxes > longest_side, 2));
            if tiny >= max(0.9 * total, 1)
                run.note('unit-coordinates', tiny, 'total', total);
            elseif ~isempty(truth)
                note_best_reading(results, truth, run);
            elseif large >= max(0.2 * total, fewest_boxes)
                run.note('large-coordinates', large, 'total', total);
            end
        end

    end
end

function note_cells(results, names, run)
    span = results.cell_span;
    file = results.file(results.cell_table, 1);
    note = @(code, files) twinbench.scorers.icdar13.layout.note_first(run, code, files, names);
    note('page-zero', results.file(results.page == 0));
    note('negative-index', file(any(span(:, 1:2) < 0, 2)));
    note('reversed-spans', file(any(span(:, 3:4) < span(:, 1:2), 2)));
end

function [found, wanted] = same_page(results, truth, shift)
    % A result's file is its document, and so is that of a first reading.
    most_results = 2000;
    sheet = results.file * 2^34 + results.page + shift;
    [found, wanted] = twinbench.kit.matching.pairs_within(sheet(1:min(end, most_results), 1), ...
                                                          truth.file * 2^34 + truth.page);
end

function note_transposed(results, truth, run)
    [found, wanted] = same_page(results, truth, 0);
    if isempty(found)
        return
    end
    shapes = shapes_of(results, found);
    true_shapes = shapes_of(truth, wanted);
    hits = @(a, b) nnz(all(a == b, 2) & a(:, 1) ~= a(:, 2));
    given = hits(shapes, true_shapes);
    other = hits(fliplr(shapes), true_shapes);
    if twinbench.kit.mixups.reads_better(other, given, hits(fliplr(shapes), unrelated(true_shapes)))
        run.note('transposed-cells', other, 'given', given);
    end
end

function shapes = shapes_of(tables, picked)
    % One far-off entry for each table spares ACCUMARRAY the tables without cells.
    group = [tables.cell_table; (1:numel(tables.file))'];
    far = repmat(2^33, size(tables.file));
    shapes = zeros(numel(far), 2);
    for k = 1:2
        shapes(:, k) = accumarray(group, [tables.cell_span(:, k + 2); -far], [], @max) - ...
            accumarray(group, [tables.cell_span(:, k); far], [], @min);
    end
    shapes = shapes(picked, :);
end

function values = unrelated(values)
    values = circshift(values, floor(size(values, 1) / 2), 1);
end

function note_best_reading(results, truth, run)
    codes = {'pages-from-zero', 'sizes-as-corners', 'swapped-axes', 'flipped-y', ...
             'pixels-as-points'};
    readings = all_readings(results, truth);
    % Of readings that hit as often, the one that changes least wins.
    [~, best] = max(readings(:, 1) - sum(readings(:, 4:end), 2) / 8);
    if twinbench.kit.mixups.reads_better(readings(best, 1), readings(1, 1), readings(best, 2))
        for code = codes(readings(best, 4:end) > 0)
            run.note(code{1}, readings(best, 1), 'given', readings(1, 1), ...
                     'dpi', readings(best, 3));
        end
    end
end

function readings = all_readings(results, truth)
    % A row for each combination of mix-ups, none first: hits, hits by chance, DPI and the codes.
    heights = displayed_heights(truth);
    readings = zeros(0, 8);
    for changes = (dec2bin(0:7) == '1')'
        [found, wanted] = same_page(results, truth.tables, changes(1));
        if isempty(found)
            readings(end + 1, :) = 0; %#ok<AGROW>
            continue
        end
        boxes = results.corners(found, :);
        true_boxes = truth.tables.box(wanted, :);
        if changes(2)
            boxes(:, 3:4) = boxes(:, 3:4) + boxes(:, 1:2);
        end
        if changes(3)
            boxes = boxes(:, [2, 1, 4, 3]);
        end
        boxes = twinbench.scorers.icdar13.layout.ordered_corners(boxes);
        likely = likely_dpi(boxes(:, 3) ./ true_boxes(:, 3));
        for flipped = [false, true]
            for dpi = [72, likely(likely ~= 72)]
                moved = boxes * (72 / dpi);
                if flipped
                    moved(:, [4, 2]) = heights(wanted, 1) - moved(:, [2, 4]);
                end
                readings(end + 1, :) = [count_hits(moved, true_boxes, wanted), ...
                                        count_hits(moved, unrelated(true_boxes), wanted), ...
                                        dpi, changes', flipped, dpi ~= 72]; %#ok<AGROW>
            end
        end
    end
end

function heights = displayed_heights(truth)
    pages = vertcat(truth.pages{:});
    heights = [pages.height]';
    sideways = mod([pages.rotate], 180) > 0;
    heights(sideways) = [pages(sideways).width];
    first_page = twinbench.core.groups.starts_of(cellfun('length', truth.pages));
    document = truth.document(truth.tables.file, 1);
    heights = heights(first_page(document, 1) + truth.tables.page - 1, 1);
end

function dpi = likely_dpi(ratios)
    % Go by the right edges, which a flipped y leaves alone. 72 means points.
    usual = [96, 100, 120, 144, 150, 200, 216, 250, 300, 400, 600];
    ratios = ratios(ratios > 0.1 & ratios < 100);
    dpi = 72;
    if ~isempty(ratios) && abs(median(ratios) - 1) >= 0.15
        dpi = 72 * median(ratios);
        [~, nearest] = min(abs(usual - dpi));
        if abs(dpi / usual(nearest) - 1) < 0.04
            dpi = usual(nearest);
        end
        dpi = floor(dpi + 0.5);
    end
end

function count = count_hits(boxes, true_boxes, wanted)
    % At 0.5, a large table in the middle of its page would still hit its own mirror image.
    hit_iou = 0.75;
    area_of = @(some) prod(some(:, 3:4) - some(:, 1:2), 2);
    shared = twinbench.kit.boxes.overlap(boxes, true_boxes, false);
    iou = shared ./ (area_of(boxes) + area_of(true_boxes) - shared);
    count = numel(unique(wanted(iou >= hit_iou)));
end
