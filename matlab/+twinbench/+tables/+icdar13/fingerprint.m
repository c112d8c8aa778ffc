function parts = fingerprint(data)
    %FINGERPRINT The readings and their tables: boxes in hundredths of a point, or cells.
    %   Glyphs are left out, so it does not matter where they came from.

    tables = data.truth.tables;
    text = twinbench.tables.icdar13.without_blanks(tables.cell_text);
    is_end = text == newline;
    is_empty_line = is_end & [true, is_end(1:end - 1)];
    cells = [tables.cell_table - 1, tables.cell_span];
    parts = {data.truth.readings, [tables.file - 1, tables.page], tables.box * 100, ...
             cells(~is_empty_line(is_end), :), twinbench.core.interpreter.to_utf8(text(~is_empty_line))};
end
