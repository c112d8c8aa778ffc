function splits = load_splits(folder)
    %LOAD_SPLITS A struct with the image ids of each subset, as columns in file order.

    path = twinbench.formats.files.find_file(folder, 'subset_splits.json');
    if isempty(path)
        twinbench.nlvd.internal.missing_data('%s has no subset_splits.json.', folder);
    end
    splits = twinbench.formats.json.read_json(path);
    splits = twinbench.nlvd.internal.id_lists(splits, path, 'each subset to a list of image ids');
end
