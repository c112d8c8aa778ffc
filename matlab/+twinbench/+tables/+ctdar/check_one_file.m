function is_first = check_one_file(pages, sources, run)
    %CHECK_ONE_FILE Refuse each further file for a page, and mark the first ones.

    [~, ~, page] = unique(pages);
    is_first = twinbench.core.groups.is_first(page);
    further = find(~is_first);
    message_of = @(k) sprintf('%s and %s are both for page %s. Keep one.', ...
                              sources{find(page == page(k), 1)}, sources{k}, pages{k});
    run.refuse_each(numel(further), 'twinbench:ctdar:twoFiles', @(k) message_of(further(k)));
end
