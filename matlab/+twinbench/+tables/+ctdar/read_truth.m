function [pages, layout] = read_truth(gt, with_cells, notes)
    %READ_TRUTH The names of the pages, in the byte order of their file names, and their layout.

    if ~ischar(gt)
        [pages, tables] = twinbench.tables.ctdar.page_names(gt);
        if isempty(pages)
            error('twinbench:ctdar:noTruth', 'The ground truth has no page.');
        end
        [~, order] = sort(cellfun(@(name) [name, '.xml'], pages, 'UniformOutput', false));
        pages = pages(order);
        layout = twinbench.tables.ctdar.read_memory(pages, tables(order), with_cells);
        return
    end
    [paths, names] = twinbench.tables.internal.list_files(gt, '.xml', 0);
    if isempty(paths)
        error('twinbench:ctdar:noTruth', ...
              '%s has no .xml file at its top level. Give one track''s folder of pages.', gt);
    end
    pages = cellfun(@(name) name(1:end - 4), names, 'UniformOutput', false);
    twinbench.tables.ctdar.check_one_file(pages, paths);
    unusual = names(~cellfun(@(name) strcmp(name(end - 3:end), '.xml'), names));
    if ~isempty(unusual)
        notes.add('other-names', numel(unusual), 'name', unusual{1});
    end
    tree = twinbench.tables.internal.XmlTree(paths);
    layout = twinbench.tables.ctdar.read_documents(tree, with_cells, notes);
end
