function [nodes, tree, listed] = by_id(path, ids, what, run)
    %BY_ID The values for IDS in a JSON object whose keys are ids, and all of its ids.

    tree = twinbench.formats.JsonTree(path, run);
    [nodes, ~, keys] = tree.members(1);
    is_id = cellfun(@(key) any(numel(key) == 1:15) && all(key >= '0' & key <= '9'), keys);
    nodes = nodes(is_id, 1);
    [listed, last] = unique(str2double(keys(is_id, 1)), 'last');
    [found, place] = ismember(ids, listed);
    if ~all(found)
        error('twinbench:bop:truth', '%s has nothing under %s %d, which a target names.', ...
              path, what, ids(find(~found, 1)));
    end
    nodes = nodes(last(place), 1);
end
