function inside = in_split(names, split_name)
    %IN_SPLIT Mark the names that belong to all, train or test.

    persistent train
    if isempty(train)
        entry = twinbench.core.catalog.entry('icdar13');
        train = entry.data.train;
    end
    inside = strcmp(split_name, 'all') | ismember(names, train) == strcmp(split_name, 'train');
end
