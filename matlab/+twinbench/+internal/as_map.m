function map = as_map(keys, values)
    %AS_MAP A containers.Map from a cell of KEYS to a cell or vector of VALUES; NaN becomes [].

    if ~iscell(values)
        undefined = ~isfinite(values);
        values = num2cell(values);
        values(undefined) = {[]};
    end
    map = containers.Map('KeyType', 'char', 'ValueType', 'any');
    if ~isempty(keys)
        map = containers.Map(reshape(keys, 1, []), reshape(values, 1, []), 'UniformValues', false);
    end
end
