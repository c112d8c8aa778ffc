function score = resampler(report, keys, options, quirks)
    %RESAMPLER As for every benchmark of HTML tables.

    score = twinbench.tables.internal.html.resampler(report, keys, options, quirks);
end
