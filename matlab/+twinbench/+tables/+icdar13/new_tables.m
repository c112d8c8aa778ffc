function tables = new_tables(sources, file, page, corners)
    %NEW_TABLES The tables of some files as columns. For the task reg, each region is a table.
    %   sources     what to call each file in a message
    %   file, page  of each table; the page is -2^31 for a table that has no region
    %   number      its place in its file
    %   corners     for reg, its [x1, y1, x2, y2] as given; NaN for one that is missing
    %   box         the corners in order; all NaN if one is missing
    %   cell_table  for str, the table of each cell
    %   cell_span   its [start row, start column, end row, end column], inclusive
    %   cell_text   its text, as given

    tables.sources = sources(:);
    tables.file = file(:);
    tables.page = page(:);
    starts = twinbench.core.groups.starts_of(twinbench.core.groups.sum_by(file, 1, numel(sources)));
    tables.number = (1:numel(file))' - starts(tables.file, 1) + 1;
    tables.corners = corners;
    tables.box = twinbench.tables.icdar13.ordered_corners(corners);
    tables.cell_table = zeros(0, 1);
    tables.cell_span = zeros(0, 4);
    tables.cell_text = cell(0, 1);
end
