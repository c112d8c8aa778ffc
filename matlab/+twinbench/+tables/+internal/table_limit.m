function value = table_limit(name)
    %TABLE_LIMIT A limit on XML, archives, outlines or spans, as cTDaR's catalog entry states it.

    persistent limits
    if isempty(limits)
        entry = twinbench.internal.catalog('ctdar');
        stated = twinbench.internal.as_cells(entry.limits);
        stated = [stated{:}];
        limits = cell2struct({stated.value}, {stated.name}, 2);
    end
    value = limits.(name);
end
