function lines = read_lines(path, truth, run)
    %READ_LINES A lines file, for the pages of TRUTH, in the form of FIND_LINES.

    tree = twinbench.formats.JsonTree(path, run);
    records = twinbench.tables.tablebank.Records(tree, 1, path, 'page', 'lines', run);
    image_id = records.distinct_ids('image_id');
    records.require_either('horizontal', 'vertical');
    for key = {'horizontal', 'vertical'}
        wanted = [key{1}, ' to be a list of lines, each four finite numbers, none beyond 1e9'];
        [members, owner] = records.nested(key{1}, wanted);
        lines.(key{1}) = [owner, records.matrix(members, 4, wanted, owner, false)];
    end
    page = twinbench.tables.tablebank.pages_of(image_id, truth, path);
    for key = {'horizontal', 'vertical'}
        found = lines.(key{1});
        found(:, 1) = page(found(:, 1));
        lines.(key{1}) = found(found(:, 1) > 0, :);
    end
    lines.unreadable = page(records.are_true('unreadable') & page > 0, 1);
end
