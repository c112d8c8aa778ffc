function names = benchmarks()
    %BENCHMARKS The names of the benchmarks that twinbench.evaluate can score.
    %   NAMES = twinbench.benchmarks() is a cell row in alphabetical order.

    files = twinbench.internal.list_folder(fullfile(twinbench.internal.shared_folder(), 'catalog'));
    names = regexp(files, '^[a-z].*(?=\.json$)', 'match', 'once');
    names = reshape(setdiff(names, {'', 'common'}), 1, []);
end
