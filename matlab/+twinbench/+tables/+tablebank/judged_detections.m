function found = judged_detections(pred, truth, run)
    %JUDGED_DETECTIONS READ_DETECTIONS, with notes on what looks wrong in them. TRUTH may be [].
    %   FOUND.seen has the ids that it names, and those of pages on which a model found nothing.

    found = twinbench.tables.tablebank.read_detections(pred, run);
    twinbench.tables.tablebank.note_mixups(found, truth, run);
    run.note('inverted-detections', nnz(any(found.box(:, 3:4) < found.box(:, 1:2), 2)));
    found.seen = unique(found.named(:));
    if ischar(pred)
        progress = twinbench.tables.tablebank.read_progress(pred);
        run.note('unfinished-run', progress.unfinished);
        found.seen = unique([found.seen(:); progress.empty_pages(:)]);
    end
end
