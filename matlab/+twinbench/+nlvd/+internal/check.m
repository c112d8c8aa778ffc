function [answered, total] = check(pred, gt, options, run)
    %CHECK How many images have a query line, and how many are asked anything.

    total = [];
    if isempty(gt)
        results = twinbench.nlvd.internal.read_results(pred, [], options, run);
        twinbench.nlvd.internal.note_mixups(results, [], run);
        answered = numel(unique(results.block_image(results.line_block)));
        if answered == 0
            error('twinbench:nlvd:noMatch', 'The prediction has no query line.');
        end
        return
    end
    [data, options] = twinbench.nlvd.internal.read(pred, gt, options, run);
    every_quirk = twinbench.core.catalog.quirks_of(twinbench.core.catalog.entry('nlvd'), 'published');
    twinbench.nlvd.internal.select_entries(data.truth, data.results, options.level, ...
                                           every_quirk, run);
    [answered, total] = twinbench.nlvd.internal.coverage(data);
end
