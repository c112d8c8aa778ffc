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
            is_tiny = tiny >= max(0.9 * total, 1);
            run.note('unit-coordinates', tiny * is_tiny, 'total', total);
            if ~isempty(truth)
                note_reading(pred, truth, is_tiny, run);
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

function keys = page_keys(layout)
    % Only a document's first variant is met, which has the same file number as its result.
    keys = layout.file * 2^34 + layout.page;
end

function used = first_results(pred)
    most_results = 2000;
    used = 1:min(numel(pred.file), most_results);
end

function note_transposed(pred, truth, run)
    keys = page_keys(pred);
    keys = keys(first_results(pred), 1);
    [pred_row, true_row] = twinbench.kit.matching.pairs_within(keys, page_keys(truth));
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

function note_reading(pred, truth, is_tiny, run)
    box_format = 'xyxy';
    keys = page_keys(pred);
    used = first_results(pred);
    sizes = page_sizes(truth);
    found = twinbench.kit.box_mixups.find_reading(pred.corners(used, :), keys(used), truth.layout.box, ...
                                                  page_keys(truth.layout), box_format, sizes, [], 1);
    if isempty(found)
        return
    end
    codes = {'shifted-items', 'pages-from-zero'
             'sizes-as-corners', 'sizes-as-corners'
             'swapped-axes', 'swapped-axes'
             'flipped-y', 'flipped-y'};
    % Pixels of a rendered page have one scale for both axes.
    [x, y] = deal(found.factor(1), found.factor(2));
    if is_tiny
        codes(end + 1, :) = {'box-scale', ''};
    elseif abs(x / y - 1) < 0.1 && abs(x - 1) > 0.05
        codes(end + 1, :) = {'box-scale', 'pixels-as-points'};
    end
    twinbench.kit.box_notes.note_reading(found, box_format, codes, run, 'dpi', likely_dpi(2 * 72 / (x + y)));
end

function sizes = page_sizes(truth)
    sizes = twinbench.scorers.icdar13.layout.displayed_size(vertcat(truth.pages{:}));
    first_page = twinbench.core.groups.starts_of(cellfun('length', truth.pages));
    document = truth.document(truth.layout.file, 1);
    sizes = sizes(first_page(document, 1) + truth.layout.page - 1, :);
end

function dpi = likely_dpi(dpi)
    usual = [96, 100, 120, 144, 150, 200, 216, 250, 300, 400, 600];
    [~, nearest] = min(abs(usual - dpi));
    if abs(dpi / usual(nearest) - 1) < 0.04
        dpi = usual(nearest);
    end
    dpi = floor(dpi + 0.500001);
end
