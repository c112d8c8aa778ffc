function found = judged_detections(pred, truth, notes)
    %JUDGED_DETECTIONS READ_DETECTIONS, with notes on what looks wrong in them. TRUTH may be [].

    found = twinbench.tables.tablebank.read_detections(pred, notes);
    twinbench.tables.tablebank.note_mixups(found, truth, notes);
    notes.add('inverted-detections', nnz(any(found.box(:, 3:4) < found.box(:, 1:2), 2)));
    if ischar(pred)
        progress = twinbench.tables.tablebank.read_progress(pred);
        notes.add('unfinished-run', progress.unfinished);
    end
end
