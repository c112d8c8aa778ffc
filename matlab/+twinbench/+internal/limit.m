function value = limit(name)
    %LIMIT One of the limits on input that hold for every benchmark.

    persistent limits
    if isempty(limits)
        % Not through READ_JSON, which asks for limits itself.
        file = fullfile(twinbench.internal.shared_folder(), 'catalog', 'common.json');
        common = jsondecode(fileread(file));
        limits = cell2struct({common.limits.value}, {common.limits.name}, 2);
    end
    value = limits.(name);
end
