function ids = as_ids(values)
    %AS_IDS Ids given as numbers, decimal text or a cell of either, as a double column.
    %   Whatever is not a whole number from 0 up becomes NaN.

    values = twinbench.core.values.plain_text(values);
    if iscell(values)
        ids = cellfun(@twinbench.nlvd.internal.as_ids, values(:), 'UniformOutput', false);
        ids(cellfun('prodofsize', ids) ~= 1) = {NaN};
        ids = reshape([ids{:}], [], 1);
    elseif isnumeric(values) && isreal(values)
        ids = full(double(values(:)));
    elseif ischar(values) && isrow(values) && all(values >= '0' & values <= '9')
        ids = str2double(values);
    else
        ids = NaN;
    end
    ids(~(ids == fix(ids) & ids >= 0 & ids < 1e15)) = NaN;
end
