classdef layout
    %LAYOUT The tables of many files as columns, and the other structs that the modules pass on.
    %   TRUTH is the ground truth. A variant is one accepted truth for a document, such as eu-009b.
    %       known          the sorted names of all the documents
    %       documents      the sorted names of the documents to score
    %       variants       the name of each file of its layout: each document's own, then the b files
    %       document       the document of each variant
    %       layout         see MAKE_LAYOUT
    %       glyph_folders  where to look for sidecars and PDFs
    %       pages          for reg, the pages of each document
    %
    %   MEASURE has both sides' tables, measured in glyphs (reg) or in relations (str).
    %       size         of each true table, and then of each predicted one
    %       is_scored    false for those among them that are skipped
    %       overlaps     how much each pair of a true and a predicted table shares, given their rows
    %       differences  for str, lists the relations that one side of each pair lacks; 0 is no table

    methods (Static)

        function made = make_layout(sources, file, page, corners)
            %MAKE_LAYOUT The tables of some files, in order. For the task reg, each region is a table.
            %   sources     what to call each file in a message
            %   file, page  of each table; the page is -2^31 for a table that has no region
            %   number      its place in its file
            %   corners     for reg, its [x1, y1, x2, y2] as given; NaN for one that is missing or faulty
            %   box         the corners in order; all NaN if one is missing
            %   cell_table  for str, the table of each cell
            %   cell_span   its [start row, start column, end row, end column], inclusive
            %   cell_text   its text, as given
            made.sources = sources(:);
            made.file = file(:);
            made.page = page(:);
            made.number = twinbench.core.groups.place_in_run(made.file);
            made.corners = corners;
            made.box = twinbench.scorers.icdar13.layout.ordered_corners(corners);
            made.cell_table = zeros(0, 1);
            made.cell_span = zeros(0, 4);
            made.cell_text = cell(0, 1);
        end

        function text = without_blanks(texts)
            %WITHOUT_BLANKS A cell of texts as the lines of one char row, with no other ASCII white space.
            counts = cellfun('length', texts(:)) + 1;
            pieces = [reshape(texts, 1, []); repmat({' '}, 1, numel(texts))];
            text = [char(zeros(1, 0)), pieces{:}];
            units = uint16(text);
            kept = units ~= 32 & (units < 9 | units > 13);
            text(cumsum(counts)) = newline;
            kept(cumsum(counts)) = true;
            text = text(kept);
        end

        function boxes = ordered_corners(boxes)
            %ORDERED_CORNERS N-by-4 boxes with the low corner first. A box with a NaN becomes all NaN.
            incomplete = any(isnan(boxes), 2);
            boxes = [min(boxes(:, 1:2), boxes(:, 3:4)), max(boxes(:, 1:2), boxes(:, 3:4))];
            boxes(incomplete, :) = NaN;
        end

        function sizes = displayed_size(pages)
            %DISPLAYED_SIZE A row [width, height] for each page, after its rotation.
            sizes = [[pages.width]', [pages.height]'];
            sideways = mod([pages.rotate], 180) > 0;
            sizes(sideways, :) = sizes(sideways, [2, 1]);
        end

    end
end
