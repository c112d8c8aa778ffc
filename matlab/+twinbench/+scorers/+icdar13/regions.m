classdef regions
    %REGIONS Measure regions by the glyphs inside them.

    methods (Static)

        function tables = within_pages(tables, page_counts, run)
            %WITHIN_PAGES Refuse each region on a page that its PDF lacks, given each file's page count.

            last = page_counts(tables.file, 1);
            outside = tables.page < 1 | tables.page > last;
            bad = find(outside);
            run.refuse_each(numel(bad), 'twinbench:icdar13:page', @(k) refusal(tables, last, bad(k)));
            for name = {'file', 'page', 'number', 'corners', 'box'}
                tables.(name{1}) = tables.(name{1})(~outside, :);
            end
        end

        function measure = measure_regions(data, quirks, run)
            %MEASURE_REGIONS The size of every region in glyphs, and which of them are scored.
            %   measure.overlaps(TRUTH, RESULT) is how many glyphs each pair of regions on one page shares.

            truth = data.truth.tables;
            pages = vertcat(data.truth.pages{:});
            first_page = twinbench.core.groups.starts_of(cellfun('length', data.truth.pages));
            regions.document = [data.truth.document(truth.file, 1); data.results.file];
            regions.page = first_page(regions.document, 1) + [truth.page; data.results.page] - 1;
            regions.box = [truth.box; data.results.box];
            note = @(code, found) twinbench.scorers.icdar13.layout.note_first(run, code, ...
                                                                      regions.document(found), ...
                                                                      data.truth.documents);

            whole = ~any(isnan(regions.box), 2);
            [unrotated, displayed, unusual] = on_page(regions, pages);
            if any(unusual)
                run.note('unusual-pages', numel(unique(regions.page(unusual))), ...
                         'name', data.truth.documents{min(regions.document(unusual))});
            end
            run.note('rotated-page-box', nnz(unrotated ~= displayed));
            note('off-page', whole & ~unrotated & ~displayed);
            scored = displayed;
            if ismember('rotated-page-box', quirks)
                scored = unrotated;
            end

            sizes = zeros(size(scored));
            sizes(scored) = count_glyphs(pages, regions.page(scored, 1), regions.box(scored, :));
            is_truth = (1:numel(scored))' <= numel(truth.file);
            note('no-glyphs', is_truth & scored & sizes == 0);
            measure.truth_scored = scored(is_truth, 1);
            measure.result_scored = scored(~is_truth, 1);
            measure.truth_size = sizes(is_truth, 1);
            measure.result_size = sizes(~is_truth, 1);
            measure.overlaps = @(left, right) overlaps(pages, regions, left, right + numel(truth.file));
        end

    end
end

function message = refusal(tables, last, region)
    rule = sprintf('the last page is %d', last(region));
    if tables.page(region) < 1
        rule = 'pages count from 1';
    end
    message = sprintf('%s: region %d is on page %d, but %s.', ...
                      tables.sources{tables.file(region)}, tables.number(region), ...
                      tables.page(region), rule);
end

function [unrotated, displayed, unusual] = on_page(regions, pages)
    facts = [[pages.width]', [pages.height]', [pages.rotate]', [pages.shifted]'];
    facts = facts(regions.page, :);
    ahead = all(regions.box(:, 3:4) >= 0, 2);
    unrotated = ahead & all(regions.box(:, 1:2) <= facts(:, [1, 2]), 2);
    sideways = mod(facts(:, 3), 180) > 0;
    displayed = (~sideways & unrotated) | ...
        (sideways & ahead & all(regions.box(:, 1:2) <= facts(:, [2, 1]), 2));
    unusual = facts(:, 3) >= 180 | facts(:, 4) > 0;
end

function overlap = overlaps(pages, regions, left, right)
    shared = [max(regions.box(left, 1:2), regions.box(right, 1:2)), ...
              min(regions.box(left, 3:4), regions.box(right, 3:4))];
    meet = all(shared(:, 1:2) <= shared(:, 3:4), 2);
    overlap = zeros(numel(left), 1);
    overlap(meet) = count_glyphs(pages, regions.page(left(meet, 1), 1), shared(meet, :));
end

function counts = count_glyphs(pages, page, boxes)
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
