function score = resampler(report, keys, options, quirks)
    %RESAMPLER As for every benchmark of HTML tables.

    score = twinbench.kit.html_scores.resampler(report, keys, options, quirks);
end
