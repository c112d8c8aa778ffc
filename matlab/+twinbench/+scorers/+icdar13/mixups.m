classdef mixups
    %MIXUPS Notes on results that were probably written in another convention.

    methods (Static)

        function note_mixups(pred, names, truth, run)
            %NOTE_MIXUPS Judge the results by themselves and against the truth, if there is any.
            %   NAMES has the document of each file. Most mix-ups show only if TRUTH is not [].
            fewest_boxes = 5;
            longest_side = 1224;  % Of a tabloid sheet, in points.
            if strcmp(run.options.task, 'str')
                note_cells(pred, names, run);
                if ~isempty(truth)
                    note_transposed(pred, truth.layout, run);
                end
                return
            end
            boxes = pred.corners(~isnan(pred.box(:, 1)), :);
            total = size(boxes, 1);
            run.note('reversed-corners', any(boxes(:, 3:4) < boxes(:, 1:2), 2));
            tiny = nnz(all(boxes >= 0 & boxes <= 1.05, 2) & any(boxes ~= fix(boxes), 2));
            large = nnz(any(boxes > longest_side, 2));
            if tiny >= max(0.9 * total, 1)
                run.note('unit-coordinates', tiny, 'total', total);
            elseif ~isempty(truth)
                note_other_readings(pred, truth, run);
            elseif large >= max(0.2 * total, fewest_boxes)
                run.note('large-coordinates', large, 'total', total);
            end
        end

    end
end

function note_cells(pred, names, run)
    span = pred.cell_span;
    cell_document = @(k) names{pred.file(pred.cell_table(k))};
    run.note('page-zero', pred.page == 0, @(k) names{pred.file(k)});
    run.note('negative-index', any(span(:, 1:2) < 0, 2), cell_document);
    run.note('reversed-spans', any(span(:, 3:4) < span(:, 1:2), 2), cell_document);
end

function [pred_row, true_row] = same_page(pred, truth, shift)
    % Pair the tables of each page, with SHIFT added to the predicted pages. Only a document's first
    % variant is used, which has the same file number as its result.
    most_results = 2000;
    pred_key = pred.file * 2^34 + pred.page + shift;
    [pred_row, true_row] = twinbench.kit.matching.pairs_within(pred_key(1:min(end, most_results), 1), ...
                                                               truth.file * 2^34 + truth.page);
end

function note_transposed(pred, truth, run)
    [pred_row, true_row] = same_page(pred, truth, 0);
    if isempty(pred_row)
        return
    end
    shapes = shapes_of(pred, pred_row);
    true_shapes = shapes_of(truth, true_row);
    hits = @(a, b) nnz(all(a == b, 2) & a(:, 1) ~= a(:, 2));
    given = hits(shapes, true_shapes);
    other = hits(fliplr(shapes), true_shapes);
    if twinbench.kit.mixups.reads_better(other, given, hits(fliplr(shapes), unrelated(true_shapes)))
        run.note('transposed-cells', other, 'given', given);
    end
end

function shapes = shapes_of(layout, picked)
    % One far-off entry for each table spares ACCUMARRAY the tables without cells.
    group = [layout.cell_table; (1:numel(layout.file))'];
    far = repmat(2^33, size(layout.file));
    shapes = zeros(numel(far), 2);
    for k = 1:2
        shapes(:, k) = accumarray(group, [layout.cell_span(:, k + 2); -far], [], @max) - ...
            accumarray(group, [layout.cell_span(:, k); far], [], @min);
    end
    shapes = shapes(picked, :);
end

function values = unrelated(values)
    values = circshift(values, floor(size(values, 1) / 2), 1);
end

function note_other_readings(pred, truth, run)
    codes = {'pages-from-zero', 'sizes-as-corners', 'swapped-axes', 'flipped-y', ...
             'pixels-as-points'};
    readings = all_readings(pred, truth);
    % Of readings that hit as often, the one that changes least wins.
    [~, best] = max(readings(:, 1) - sum(readings(:, 4:end), 2) / 8);
    if twinbench.kit.mixups.reads_better(readings(best, 1), readings(1, 1), readings(best, 2))
        for code = codes(readings(best, 4:end) > 0)
            run.note(code{1}, readings(best, 1), 'given', readings(1, 1), ...
                     'dpi', readings(best, 3));
        end
    end
end

function readings = all_readings(pred, truth)
    % A row for each combination of mix-ups, none first: hits, hits by chance, DPI and the codes.
    heights = displayed_heights(truth);
    readings = zeros(0, 8);
    for changes = (dec2bin(0:7) == '1')'
        [pred_row, true_row] = same_page(pred, truth.layout, changes(1));
        if isempty(pred_row)
            readings(end + 1, :) = 0; %#ok<AGROW>
            continue
        end
        boxes = pred.corners(pred_row, :);
        true_boxes = truth.layout.box(true_row, :);
        if changes(2)
            boxes = twinbench.kit.boxes.corners(boxes);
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
                    moved(:, [4, 2]) = heights(true_row, 1) - moved(:, [2, 4]);
                end
                readings(end + 1, :) = [count_hits(moved, true_boxes, true_row), ...
                                        count_hits(moved, unrelated(true_boxes), true_row), ...
                                        dpi, changes', flipped, dpi ~= 72]; %#ok<AGROW>
            end
        end
    end
end

function heights = displayed_heights(truth)
    sizes = twinbench.scorers.icdar13.layout.displayed_size(vertcat(truth.pages{:}));
    first_page = twinbench.core.groups.starts_of(cellfun('length', truth.pages));
    document = truth.document(truth.layout.file, 1);
    heights = sizes(first_page(document, 1) + truth.layout.page - 1, 2);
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

function count = count_hits(boxes, true_boxes, true_row)
    % At 0.5, a large table in the middle of its page would still hit its own mirror image.
    hit_iou = 0.75;
    iou = twinbench.kit.boxes.iou(boxes, true_boxes, false);
    count = numel(unique(true_row(iou >= hit_iou)));
end
