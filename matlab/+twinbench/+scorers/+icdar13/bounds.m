classdef bounds
    %BOUNDS Hold a layout to the pages of its PDFs, and to the limit on spans.

    methods (Static)

        function layout = within_pages(layout, page_counts, faults)
            %WITHIN_PAGES Take the box from each region on a page that its PDF lacks.
            %   PAGE_COUNTS has the number of pages of each file.
            last = page_counts(layout.file, 1);
            faulty = layout.page < 1 | layout.page > last;
            faults.add('icdar13:page', faulty, layout.file, @(region) page_message(layout, last, region));
            layout.page(faulty) = 1;
            layout.corners(faulty, :) = NaN;
            layout.box(faulty, :) = NaN;
        end

        function layout = within_slots(layout, faults)
            %WITHIN_SLOTS Take the cells from each table whose spans are past the limit.
            faulty = twinbench.kit.spans.covers_too_much(layout.cell_table, layout.cell_span, ...
                                                         numel(layout.file));
            if ~any(faulty)
                return
            end
            place_of = @(k) sprintf('%s, table %d', layout.sources{layout.file(k)}, layout.number(k));
            faults.add('tables:spans', faulty, layout.file, ...
                       @(k) twinbench.kit.spans.too_much_message(place_of(k)));
            kept = ~faulty(layout.cell_table);
            for name = {'cell_table', 'cell_span', 'cell_text'}
                layout.(name{1}) = layout.(name{1})(kept, :);
            end
        end

    end
end

function message = page_message(layout, last, region)
    rule = sprintf('the last page is %d', last(region));
    if layout.page(region) < 1
        rule = 'pages count from 1';
    end
    message = sprintf('%s: region %d is on page %d, but %s.', layout.sources{layout.file(region)}, ...
                      layout.number(region), layout.page(region), rule);
end
