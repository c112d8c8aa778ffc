function [names, tables] = page_names(pages)
    %PAGE_NAMES The name and the tables of each page of a struct array, as cell columns.

    pages = twinbench.core.values.as_cells(pages)';
    sound = all(cellfun(@(page) isscalar(page) && all(isfield(page, {'name', 'tables'})), pages));
    if sound
        names = cellfun(@(page) twinbench.core.values.plain_text(page.name), pages, ...
                        'UniformOutput', false);
        tables = cellfun(@(page) page.tables, pages, 'UniformOutput', false);
    end
    if ~sound || ~iscellstr(names) || numel(unique(names)) < numel(names)
        error('twinbench:ctdar:pages', ...
              'Give pages as a struct array with the fields name and tables, and each name once.');
    end
end
