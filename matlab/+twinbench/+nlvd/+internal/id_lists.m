function content = id_lists(content, path, expected)
    %ID_LISTS Check that every field of CONTENT is a column of whole numbers; "12" becomes 12.

    valid = isstruct(content) && isscalar(content);
    if valid
        lists = struct2cell(content);
        as_text = ~cellfun(@isnumeric, lists);
        if any(as_text)
            lists(as_text) = cellfun(@twinbench.nlvd.internal.ids_from_text, lists(as_text), ...
                                     'UniformOutput', false);
            content = cell2struct(lists, fieldnames(content), 1);
        end
        valid = all(cellfun('size', lists, 2) <= 1);
    end
    if valid
        ids = vertcat(lists{:});
        valid = all(ids == fix(ids));
    end
    if ~valid
        error('twinbench:nlvd:annotationLayout', '%s must map %s (whole numbers).', path, expected);
    end
end
