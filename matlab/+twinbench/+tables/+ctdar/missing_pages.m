function missing = missing_pages(pages, results, run)
    %MISSING_PAGES Mark and note the pages that have no result.

    missing = twinbench.core.groups.sum_by(results.page, 1, numel(pages)) == 0;
    [~, first] = max(missing);
    run.note('missing-files-halved', nnz(missing), 'total', numel(pages), 'page', pages{first});
end
