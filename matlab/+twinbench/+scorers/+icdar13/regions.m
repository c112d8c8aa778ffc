classdef regions
    %REGIONS Measure regions by the glyphs inside them.
    %   The naive twin is regions in tests/naive/icdar13.py.

    methods (Static)

        function measure = measure_regions(data, ignore_rotation, run)
            %MEASURE_REGIONS Count each region's glyphs. See also twinbench.scorers.icdar13.layout.
            %   A region that lacks a corner or does not touch its page is skipped. With IGNORE_ROTATION,
            %   that test uses the page's size before rotation.
            [truth, pred] = deal(data.truth.layout, data.pred);
            pages = vertcat(data.truth.pages{:});
            first_page = twinbench.core.groups.starts_of(cellfun('length', data.truth.pages));
            % The true regions, then the predicted ones. Their page counts through all documents' pages.
            document = [data.truth.document(truth.file, 1); pred.file];
            page = first_page(document, 1) + [truth.page; pred.page] - 1;
            both = struct('page', page, 'box', [truth.box; pred.box], 'truth_count', numel(truth.file));

            on_unrotated = touches(both, [[pages.width]', [pages.height]']);
            on_displayed = touches(both, twinbench.scorers.icdar13.layout.displayed_size(pages));
            is_scored = on_displayed;
            if ignore_rotation
                is_scored = on_unrotated;
            end
            sizes = zeros(size(page));
            sizes(is_scored) = count_glyphs(pages, page(is_scored, 1), both.box(is_scored, :));

            names_of = @(chosen) data.truth.documents(sort(document(chosen)));
            is_unusual = ismember(page, find([pages.shifted] | [pages.rotate] >= 180));
            is_off_page = ~isnan(both.box(:, 1)) & ~on_unrotated & ~on_displayed;
            is_blank = (1:numel(page))' <= both.truth_count & is_scored & sizes == 0;
            run.note('unusual-pages', numel(unique(page(is_unusual))), names_of(is_unusual));
            run.note('rotated-page-box', on_unrotated ~= on_displayed);
            run.note('off-page', nnz(is_off_page), names_of(is_off_page));
            run.note('no-glyphs', nnz(is_blank), names_of(is_blank));
            measure = struct('size', sizes, 'is_scored', is_scored, 'differences', []);
            measure.overlaps = @(left, right) overlaps(pages, both, left, right);
        end

    end
end

function marked = touches(both, page_sizes)
    marked = all(both.box(:, 3:4) >= 0 & both.box(:, 1:2) <= page_sizes(both.page, :), 2);
end

function overlap = overlaps(pages, both, truth, pred)
    % The glyphs that two regions of one page share are those in the box that they share.
    [a, b] = deal(both.box(truth, :), both.box(both.truth_count + pred, :));
    shared = [max(a(:, 1:2), b(:, 1:2)), min(a(:, 3:4), b(:, 3:4))];
    meet = all(shared(:, 1:2) <= shared(:, 3:4), 2);
    overlap = zeros(numel(truth), 1);
    overlap(meet) = count_glyphs(pages, both.page(truth(meet, 1), 1), shared(meet, :));
end

function counts = count_glyphs(pages, page, boxes)
    % A glyph is in a box if its centre is, edges included.
    most_tests_at_once = 2^22;
    counts = zeros(numel(page), 1);
    [page, order] = sort(page);
    bounds = [twinbench.core.groups.where(twinbench.core.groups.opens_run(page)); numel(page) + 1];
    for k = 1:numel(bounds) - 1
        x = pages(page(bounds(k))).x;
        y = pages(page(bounds(k))).y;
        step = floor(most_tests_at_once / (numel(x) + 1)) + 1;
        for start = bounds(k):step:bounds(k + 1) - 1
            some = order(start:min(start + step, bounds(k + 1)) - 1);
            box = boxes(some, :)';
            counts(some) = sum(x >= box(1, :) & x <= box(3, :) & ...
                               y >= box(2, :) & y <= box(4, :), 1);
        end
    end
end
