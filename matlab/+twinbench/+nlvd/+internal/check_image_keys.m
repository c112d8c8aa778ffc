function check_image_keys(lists, path)
    %CHECK_IMAGE_KEYS Refuse a key that no image id would find, which would leave that image empty.

    names = fieldnames(lists);
    bad = find(cellfun('isempty', regexp(names, '^x(0|[1-9]\d*)$', 'once')), 1);
    if ~isempty(bad)
        error('twinbench:nlvd:annotationLayout', ...
              '%s: the key read as ''%s'' must be an image id in plain digits, such as ''7''.', ...
              path, names{bad});
    end
end
