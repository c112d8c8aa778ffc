function [taken, rest] = take_pairs(pairs, names)
    %TAKE_PAIRS Split name-value PAIRS into a struct for NAMES ([] if absent) and the rest.

    pairs = cellfun(@twinbench.internal.plain_text, pairs, 'UniformOutput', false);
    taken = cell2struct(cell(size(names)), names, 2);
    kept = true(size(pairs));
    for k = 1:2:numel(pairs) - 1
        if ischar(pairs{k}) && any(strcmpi(pairs{k}, names))
            taken.(lower(pairs{k})) = pairs{k + 1};
            kept(k:k + 1) = false;
        end
    end
    rest = pairs(kept);
end
