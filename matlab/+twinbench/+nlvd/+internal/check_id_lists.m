function check_id_lists(content, path, expected)
    %CHECK_ID_LISTS Raise an error unless every field of CONTENT is a column of whole numbers.

    valid = isstruct(content) && isscalar(content);
    if valid
        lists = struct2cell(content);
        valid = all(cellfun(@isnumeric, lists) & cellfun('size', lists, 2) <= 1);
    end
    if valid
        ids = vertcat(lists{:});
        valid = all(ids == fix(ids));
    end
    if ~valid
        error('twinbench:nlvd:annotationLayout', '%s must map %s (whole numbers).', path, expected);
    end
end
