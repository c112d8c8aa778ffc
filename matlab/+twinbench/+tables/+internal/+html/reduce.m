function [keys, values] = reduce(items, ~, ~)
    %REDUCE The means over the true tables, and then each table's own scores.
    %   ITEMS has pairs, roots, reads_text, values (a struct of columns) and listed: the names of
    %   the values that are metrics by table, of which the first one ranks.

    names = items.pairs.names;
    keys = fieldnames(items.values);
    columns = struct2cell(items.values);
    columns = [columns{:}];
    is_listed = ismember(keys, items.listed);
    [key, name] = ndgrid(find(is_listed), 1:numel(names));
    each = cellfun(@(name, key) [name, '/', key], names(name(:)), keys(key(:)), ...
                   'UniformOutput', false);
    keys = [keys; {'n_gt'}; each]';
    values = [mean(columns, 1), numel(names), reshape(columns(:, is_listed)', 1, [])];
end
