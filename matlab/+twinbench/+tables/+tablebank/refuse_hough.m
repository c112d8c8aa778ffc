function refuse_hough(quirks)
    %REFUSE_HOUGH Stop if lines must be found as published, which only OpenCV can do.

    if ismember('hough-lines', quirks)
        error('twinbench:tablebank:hough', ...
              ['The published protocol finds lines with OpenCV, which MATLAB cannot mirror. ', ...
               'Write them with `twinbench tables lines` and give that lines_file, use ', ...
               'strict, or set line_correction to false.']);
    end
end
