classdef layout
    %LAYOUT The tables of many files, as columns.

    methods (Static)

        function tables = make_layout(sources, file, page, corners)
            %MAKE_LAYOUT The tables of some files as columns. For the task reg, each region is a table.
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
            tables.box = twinbench.scorers.icdar13.layout.ordered_corners(corners);
            tables.cell_table = zeros(0, 1);
            tables.cell_span = zeros(0, 4);
            tables.cell_text = cell(0, 1);
        end

        function boxes = ordered_corners(boxes)
            %ORDERED_CORNERS N-by-4 boxes with the low corner first. A box with a NaN becomes all NaN.

            incomplete = any(isnan(boxes), 2);
            boxes = [min(boxes(:, 1:2), boxes(:, 3:4)), max(boxes(:, 1:2), boxes(:, 3:4))];
            boxes(incomplete, :) = NaN;
        end

        function note_first(run, code, files, names)
            %NOTE_FIRST Add a finding for each of FILES, which are places in NAMES, and name the first.

            if ~isempty(files)
                run.note(code, numel(files), 'name', names{min(files)});
            end
        end

    end
end
