function text = resampling_text(how)
    %RESAMPLING_TEXT The line that says how intervals were made.

    text = sprintf('%.15g%% intervals from %d resamples of %d %ss, seed %d', ...
                   100 * how.confidence, how.resamples, how.units, how.unit, how.seed);
end
