function parts = fingerprint(data)
    %FINGERPRINT The pages and their tables and cells, with outlines in hundredths of a pixel.

    truth = data.truth;
    parts = {data.pages, truth.table_page - 1, truth.tables.count, 100 * truth.tables.points, ...
             truth.cell_table - 1, truth.spans, truth.cells.count, 100 * truth.cells.points};
end
