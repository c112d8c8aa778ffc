function files = source_files(folder, subset)
    %SOURCE_FILES The paths that the loaders would read for a subset, in a field for each role.
    %   The roles are regions, splits, level1 and level2. A role with no file has no field.

    found = @(name) twinbench.formats.files.find_file(folder, name);
    name = [subset, '_region_description'];
    splits = found('subset_splits.json');
    regions = {found([name, '.json']), found('region_description.json'), found([name, '.mat'])};
    if isempty(splits)
        regions = regions([1, 3, 2]);
    end
    files = with_first(struct(), 'regions', regions);
    files = with_first(files, 'splits', {splits});
    if strcmp(subset, 'test')
        for level = {'level1', 'level2'}
            forms = {found([level{1}, '_im2p.json']), found([level{1}, '_im2p.mat'])};
            files = with_first(files, level{1}, forms);
        end
    end
end

function files = with_first(files, role, paths)
    first = find(~cellfun('isempty', paths), 1);
    if ~isempty(first)
        files.(role) = paths{first};
    end
end
