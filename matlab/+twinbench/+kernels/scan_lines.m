function lines = scan_lines(bytes, width, choice)
    %SCAN_LINES Scan lines of the form 'label: [a, b, c] [a, b, c] ...' of decimal numbers.
    %   BYTES is a uint8 row of whole lines, each ending in a newline, whose rows should hold
    %   WIDTH numbers. CHOICE comes from CHOOSE('scan', ...). Blanks, tabs and commas only
    %   separate. Numbers are correctly rounded, and must be finite. All are checked, but only
    %   each row's last is returned at once: most callers need few whole rows.
    %
    %   LINES has a row for each line in start, is_blank, has_colon, is_sound, label, row_count
    %   and fractional_rows (those with a fraction in any number but the last); the last three are
    %   0 unless the line is sound. It also has last_numbers, one for each row, and rows_of, a
    %   function from the indexes of sound lines to their rows.

    if isempty(choice.mex)
        lines = twinbench.kernels.portable_lines(bytes, width);
        return
    end
    [fields, lines.last_numbers] = choice.mex('lines', bytes, width, choice.threads);
    fields = fields';
    lines.start = fields(:, 1) + 1;
    lines.is_blank = fields(:, 2) == 0;
    lines.has_colon = fields(:, 2) >= 2;
    lines.is_sound = fields(:, 2) == 3;
    lines.label = fields(:, 3);
    lines.row_count = fields(:, 4);
    lines.fractional_rows = fields(:, 5);
    lines.rows_of = @(chosen) transpose(choice.mex('rows', bytes, width, fields(chosen, 1)));
end
