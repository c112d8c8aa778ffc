function stems = without_ending(names, ending)
    %WITHOUT_ENDING The names, in a cell, of files from LIST_FILES without ENDING and any .gz.

    stems = names;
    cut = numel(ending) + 3 * twinbench.tables.internal.has_ending(names, '.gz');
    for k = 1:numel(names)
        stems{k} = names{k}(1:end - cut(k));
    end
end
