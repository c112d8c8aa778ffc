function lines = find_lines(subset, pages)
    %FIND_LINES The lines in the images of PAGES.
    %   LINES.horizontal and LINES.vertical have rows (page, x1, y1, x2, y2), and LINES.unreadable
    %   lists the pages whose image could not be read.

    found = repmat({zeros(0, 5)}, numel(pages), 2);
    readable = false(size(pages));
    for k = 1:numel(pages)
        name = subset.truth.file_name{pages(k)};
        path = twinbench.tables.tablebank.image_path(subset.images_dir, name);
        pixels = twinbench.tables.tablebank.read_page(path);
        readable(k) = ~isempty(pixels);
        if readable(k)
            [horizontal, vertical] = twinbench.tables.tablebank.run_lines(pixels);
            found{k, 1} = [repmat(pages(k), size(horizontal, 1), 1), horizontal];
            found{k, 2} = [repmat(pages(k), size(vertical, 1), 1), vertical];
        end
    end
    lines.horizontal = vertcat(zeros(0, 5), found{:, 1});
    lines.vertical = vertcat(zeros(0, 5), found{:, 2});
    lines.unreadable = pages(~readable, 1);
end
