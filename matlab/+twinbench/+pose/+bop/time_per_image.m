function seconds = time_per_image(found, run)
    %TIME_PER_IMAGE The mean of each image's first time, or -1 where the toolkit would give none.

    slack = 0.001;
    seconds = -1;
    if isempty(found.time)
        return
    end
    [~, first, image] = unique(found.ids(:, 1:2), 'rows', 'first');
    times = found.time(first);
    % The toolkit stops comparing at the first unknown time.
    is_known = cumsum(~(found.time >= 0 & found.time < Inf)) == 0;
    differs = is_known & abs(found.time - times(image(:))) > slack;
    twinbench.pose.bop.note_rows(run, 'time-mismatch', found.ids(:, 1:2), differs);
    if all(is_known) && ~any(differs)
        seconds = mean(times);
    end
end
