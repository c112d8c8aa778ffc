function [keys, values] = reduce(items, ~, quirks)
    %REDUCE The recalls over all instances, then their means over objects, then each object's.

    truth = items.data.truth;
    total = max(sum(items.instances), 1);
    keys = [items.keys, {'targets', 'time_per_image'}];
    values = [sum(items.parts, 1) / total, sum(items.instances), items.data.time_per_image];
    for stepped = {'mssd', 'mspd'; 'd', 'px'; twinbench.kit.surface.shares(), 5:5:50}
        if isfield(items.hits, stepped{1})
            name_of = @(limit) sprintf('recall_%s@%.2g%s', stepped{1}, limit, stepped{2});
            keys = [keys, arrayfun(name_of, stepped{3}, 'UniformOutput', false)]; %#ok<AGROW>
            values = [values, items.hits.(stepped{1})' / total]; %#ok<AGROW>
        end
    end

    [counts, sums] = twinbench.pose.bop.group_sums(items, truth.object);
    present = twinbench.core.groups.where(counts > 0);
    by_object = sums(present, :) ./ counts(present, 1);
    over = repmat(max(numel(present), 1), size(items.keys));
    if any(strcmp('absent-objects-in-mean', quirks))
        over(strncmp(items.keys, 'recall_', 7)) = truth.objects.listed;
    end
    means = sum(by_object, 1) ./ over;
    has_mean = ~strncmp(items.keys, 'ar', 2);
    prefixed = @(prefix, names) cellfun(@(key) [prefix, key], names, 'UniformOutput', false);
    own = arrayfun(@(id) prefixed(sprintf('obj%d/', id), items.keys), ...
                   truth.objects.id(present), 'UniformOutput', false);
    keys = [keys, prefixed('mean/', items.keys(has_mean)), own{:}];
    values = [values, means(has_mean), reshape(by_object', 1, [])];
end
