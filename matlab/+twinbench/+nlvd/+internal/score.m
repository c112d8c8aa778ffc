function items = score(data, options, quirks, run)
    %SCORE Match each box for detection and, at level 0, find each query's first hit.

    entries = twinbench.nlvd.internal.select_entries(data.truth, data.results, options.level, ...
                                                     quirks, run);
    items.detections = twinbench.nlvd.internal.detect(entries, data.truth, data.results, ...
                                                      options, quirks, run);
    items.truth = data.truth;
    items.localizations = [];
    if options.level == 0
        items.localizations = twinbench.nlvd.internal.localize(entries, data.truth, ...
                                                               options.acc_thresholds, ...
                                                               quirks, run);
    end
end
