function choice = choose(kernel, pairs, repays_gpu)
    %CHOOSE The one place that turns the options backend and threads into a choice for a kernel.
    %   CHOICE = CHOOSE(KERNEL, PAIRS) takes the name of a binding in shared/native/mex and a cell
    %   of name-value PAIRS. CHOICE has the fields backend (one that works here), threads (at
    %   least 1) and mex (a handle to the MEX function, or [] for portable).
    %
    %   A back end that the kernel has and the user names must work. One that the kernel lacks
    %   gives way to the next one down that works. With CHOOSE(KERNEL, PAIRS, true), which says
    %   that the work repays starting a GPU, auto looks for one.

    persistent declared
    if isempty(declared)
        common = twinbench.internal.catalog();
        declared = common.options(ismember({common.options.name}, {'backend', 'threads'}));
    end
    options = twinbench.internal.resolve_options(declared, pairs);
    choice = struct('backend', 'portable', 'threads', options.threads, 'mex', []);
    if choice.threads == 0
        choice.threads = twinbench.kernels.core_count();
    end

    candidates = {'native'};
    if strcmp(options.backend, 'portable')
        candidates = {};
    elseif strcmp(options.backend, 'cuda') || ...
           (strcmp(options.backend, 'auto') && nargin > 2 && repays_gpu)
        candidates = {'cuda', 'native'};
    end
    for backend = candidates
        found = twinbench.kernels.load_mex(kernel, backend{1});
        if isempty(found.obstacle)
            choice.backend = backend{1};
            choice.mex = found.mex;
            return
        elseif found.offered && strcmp(backend{1}, options.backend)
            error('twinbench:backend:unavailable', ...
                  'The %s back end cannot be used. %s Or choose the back end auto.', ...
                  backend{1}, found.obstacle);
        end
    end
end
