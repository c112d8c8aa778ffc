function value = limit(name, benchmark)
    %LIMIT A limit on input: one that holds for every benchmark, or that BENCHMARK's own.

    persistent limits
    if nargin < 2
        benchmark = 'common';
    end
    if ~isfield(limits, benchmark)
        % Not through READ_JSON, which asks for limits itself.
        file = fullfile(twinbench.internal.shared_folder(), 'catalog', [benchmark, '.json']);
        entry = jsondecode(fileread(file));
        limits.(benchmark) = cell2struct({entry.limits.value}, {entry.limits.name}, 2);
    end
    value = limits.(benchmark).(name);
end
