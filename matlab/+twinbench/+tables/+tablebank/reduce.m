function [keys, values] = reduce(items, ~, quirks)
    %REDUCE The metrics of all pages together and, if there are several, of each subset.

    [names, keys, values] = twinbench.tables.tablebank.subset_rows(items, quirks);
    if numel(items) > 1
        named = strcat(repmat(names', numel(keys), 1), '/', repmat(keys', 1, numel(names)));
        keys = [keys, named(:)'];
        values = [values(end, :), reshape(values', 1, [])];
    end
end
