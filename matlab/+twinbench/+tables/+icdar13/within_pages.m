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

function message = refusal(tables, last, region)
    rule = sprintf('the last page is %d', last(region));
    if tables.page(region) < 1
        rule = 'pages count from 1';
    end
    message = sprintf('%s: region %d is on page %d, but %s.', ...
                      tables.sources{tables.file(region)}, tables.number(region), ...
                      tables.page(region), rule);
end
