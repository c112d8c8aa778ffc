function name = register(path)
    %REGISTER Add a benchmark of your own, given the path of its entry.
    %   NAME = twinbench.register(PATH) reads the entry, a JSON file that names the benchmark's class,
    %   options, quirks and notes. Every function that takes a benchmark then takes NAME.
    %
    %   PATH goes in front of the environment variable TWINBENCH_PATH, and hides an earlier entry of
    %   the same name. A built-in name is refused. The class's folder joins MATLAB's path when the
    %   benchmark first runs.
    %
    %   See also twinbench.benchmarks, twinbench.core.Run.

    if nargin < 1 || ~ischar(twinbench.core.values.plain_text(path))
        error('twinbench:register:entry', 'Call twinbench.register(path), with the path of a JSON file.');
    end
    name = twinbench.core.registry.register(twinbench.core.values.plain_text(path));
end
