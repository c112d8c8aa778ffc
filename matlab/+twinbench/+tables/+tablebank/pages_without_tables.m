function empty = pages_without_tables(truth, page, run)
    %PAGES_WITHOUT_TABLES Note and return the pages that have one of these detections, but no table.

    count = numel(truth.image_id);
    empty = find(twinbench.core.groups.sum_by(page, 1, count) > 0 & ...
                 twinbench.core.groups.sum_by(truth.page, 1, count) == 0);
    if ~isempty(empty)
        run.note('empty-page-abort', numel(empty), 'image', truth.image_id(empty(1)), ...
                 'page', empty(1), 'total', count);
    end
end
