function names = benchmarks()
    %BENCHMARKS The names of the benchmarks that twinbench.evaluate can score.
    %   NAMES = twinbench.benchmarks() is a cell row in alphabetical order.
    %
    %   See also twinbench.describe, twinbench.register.

    names = twinbench.core.catalog.benchmarks();
end
