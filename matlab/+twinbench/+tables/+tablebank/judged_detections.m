function found = judged_detections(pred, truth, notes)
    %JUDGED_DETECTIONS READ_DETECTIONS, with notes on what looks wrong in them. TRUTH may be [].
    %   FOUND.seen has the ids that it names, and those of pages on which a model found nothing.

    found = twinbench.tables.tablebank.read_detections(pred, notes);
    twinbench.tables.tablebank.note_mixups(found, truth, notes);
    notes.add('inverted-detections', nnz(any(found.box(:, 3:4) < found.box(:, 1:2), 2)));
    found.seen = unique(found.named(:));
    if ischar(pred)
        progress = twinbench.tables.tablebank.read_progress(pred);
        notes.add('unfinished-run', progress.unfinished);
        found.seen = unique([found.seen(:); progress.empty_pages(:)]);
    end
end
