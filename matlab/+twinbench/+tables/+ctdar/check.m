function [answered, total] = check(pred, gt, options, run)
    %CHECK How many pages have a well-formed result, and how many pages there are.

    with_cells = twinbench.tables.ctdar.reads_cells(options);
    [truth, pages, total] = deal([]);
    if ~(isnumeric(gt) && isempty(gt))
        truth = twinbench.tables.ctdar.read_truth(gt, options, run.for_truth());
        pages = truth.pages;
        total = numel(pages);
    end
    results = twinbench.tables.ctdar.read_results(pred, pages, with_cells, run);
    run.refuse_each(numel(results.faults), 'twinbench:xml:malformed', @(k) results.faults{k});
    if ~isempty(truth)
        twinbench.tables.ctdar.missing_pages(pages, results, run);
    end
    twinbench.tables.ctdar.note_emptiness(results.layout, 'prediction', with_cells, run);
    twinbench.tables.ctdar.note_mixups(results, truth, run);
    twinbench.tables.ctdar.note_layout(results.layout, run);
    % Only laying the cells out shows whether their spans are within the limits.
    twinbench.tables.ctdar.find_relations(results.layout, true);
    answered = nnz(~results.unreadable);
end
