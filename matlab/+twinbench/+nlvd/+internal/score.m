function items = score(data, options, quirks, notes)
    %SCORE Match each box for detection and, at level 0, find each query's first hit.

    entries = twinbench.nlvd.internal.select_entries(data.truth, data.results, options.level, ...
                                                     quirks, notes);
    items.detections = twinbench.nlvd.internal.detect(entries, data.truth, data.results, ...
                                                      options, quirks, notes);
    items.truth = data.truth;
    items.localizations = [];
    if options.level == 0
        items.localizations = twinbench.nlvd.internal.localize(entries, data.truth, ...
                                                               options.acc_thresholds, ...
                                                               quirks, notes);
    end
end
