function reading = read_inputs(benchmark, pred, gt, pairs)
    %READ_INPUTS Check the options and read both inputs, once for any set of switches.
    %   A benchmark is a package, named in its catalog entry, with these functions. QUIRKS is a
    %   cell of the switches that are on.
    %
    %       [data, options] = read(pred, gt, options, notes)   validated columns
    %       truth = read_truth(gt, options, notes)             what READ accepts as GT
    %       [answered, total] = check(pred, gt, options, notes)   coverage; GT may be []
    %       [answered, total] = coverage(data)                 the same, from what was read
    %       parts = fingerprint(data)                          the ground truth, for CHECKSUM
    %       items = score(data, options, quirks, notes)        per-item results
    %       [keys, values] = reduce(items, options, quirks)    metrics; NaN if undefined
    %       tables = report(items, options, quirks)            a struct of table builders
    %       score = resampler(report, keys, options, quirks)   a function from weights, as units by
    %                                                          resamples, to keys by resamples
    %
    %   If the entry says that it exports, export(items, metrics, options) writes the published
    %   tool's own files where the options ask for them, for the chosen protocol.
    %
    %   See also MAKE_REPORT.

    entry = twinbench.internal.catalog(twinbench.internal.plain_text(benchmark));
    options = twinbench.internal.resolve_options(entry.options, pairs);
    notes = twinbench.internal.Notes();
    [data, options] = feval([entry.matlab, '.read'], twinbench.internal.plain_text(pred), ...
                            twinbench.internal.plain_text(gt), options, notes);
    reading.entry = entry;
    reading.data = data;
    reading.options = options;
    reading.notes = notes;
end
