function truth = read_truth(gt, options, run)
    %READ_TRUTH Read a folder, or pages in memory; pass on what this function has returned.
    %   TRUTH has the names of the pages, in the byte order of their file names, and their layout.

    with_cells = twinbench.tables.ctdar.reads_cells(options);
    if isscalar(gt) && all(isfield(gt, {'pages', 'layout'}))
        truth = gt;
        return
    elseif ischar(gt)
        [pages, paths] = page_files(gt, run);
        [pages, order] = in_order(pages);
        tree = twinbench.formats.XmlTree(paths(order), run);
        layout = twinbench.tables.ctdar.read_documents(tree, with_cells, run);
    else
        [pages, tables] = twinbench.tables.ctdar.page_names(gt);
        if isempty(pages)
            error('twinbench:ctdar:noTruth', 'The ground truth has no page.');
        end
        [pages, order] = in_order(pages);
        layout = twinbench.tables.ctdar.read_memory(pages, tables(order), with_cells, run);
    end
    truth = struct('pages', {pages}, 'layout', twinbench.tables.ctdar.measured(layout));
end

function [pages, paths] = page_files(gt, run)
    [paths, names] = twinbench.formats.folders.list_files(gt, '.xml', 0);
    if isempty(paths)
        error('twinbench:ctdar:noTruth', ...
              '%s has no .xml file at its top level. Give one track''s folder of pages.', gt);
    end
    pages = twinbench.formats.folders.without_ending(names, '.xml');
    twinbench.tables.ctdar.check_one_file(pages, paths, run);
    usual = cellfun(@(name) strcmp(name(end - 3:end), '.xml'), names);
    twinbench.tables.ctdar.note_each(run, 'other-names', 'name', names(~usual));
end

function [pages, order] = in_order(pages)
    % The order must not depend on how the ending is spelt.
    [~, order] = sort(cellfun(@(name) [name, '.xml'], pages, 'UniformOutput', false));
    pages = pages(order);
end
