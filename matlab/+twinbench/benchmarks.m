function names = benchmarks()
    %BENCHMARKS The names of the benchmarks that twinbench.evaluate can score.
    %   NAMES = twinbench.benchmarks() is a cell row in alphabetical order.

    files = twinbench.formats.folders.list_folder(fullfile(twinbench.core.paths.shared_folder(), 'catalog'));
    names = regexp(files, '^[a-z].*(?=\.json$)', 'match', 'once');
    names = reshape(setdiff(names, {'', 'common'}), 1, []);
end
