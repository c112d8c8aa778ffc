function row = first_boxes(results, lines)
    %FIRST_BOXES The row of RESULTS.boxes at which each of these located lines starts.

    starts = twinbench.core.groups.starts_of(results.line_box_count(results.located_line));
    row = starts(twinbench.core.groups.count_up_to(results.located_line, lines), 1);
end
