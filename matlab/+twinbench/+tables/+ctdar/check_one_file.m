function check_one_file(pages, sources)
    %CHECK_ONE_FILE Refuse two files that are for the same page.

    [~, ~, page] = unique(pages);
    second = find(~twinbench.internal.is_first(page), 1);
    if ~isempty(second)
        error('twinbench:ctdar:twoFiles', '%s and %s are both for page %s. Keep one.', ...
              sources{find(page == page(second), 1)}, sources{second}, pages{second});
    end
end
