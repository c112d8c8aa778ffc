function entry = catalog(benchmark)
    %CATALOG A benchmark's options, quirks and note texts, read from shared/catalog.
    %   ENTRY = CATALOG(BENCHMARK) has the struct arrays options, quirks and notes; options and
    %   notes end with those that all benchmarks share.
    %
    %   COMMON = CATALOG() is what holds for every benchmark.

    common = read_entry('common');
    if nargin == 0
        entry = common;
        return
    end
    names = twinbench.benchmarks();
    if ~ischar(benchmark) || ~any(strcmpi(benchmark, names))
        error('twinbench:evaluate:benchmark', 'There is no benchmark %s. Choose from: %s.', ...
              twinbench.internal.describe(benchmark), strjoin(names, ', '));
    end
    entry = read_entry(lower(benchmark));
    entry.options = [entry.options, common.options];
    entry.notes = [entry.notes, common.notes];
    entry.quirks = records(entry.quirks, {'name', 'found', 'published', 'strict', 'effect', ...
                                          'unfit', 'group'});
    codes = [{entry.notes.code}, {entry.quirks.name}];
    entry.unfit = codes(~cellfun('isempty', [{entry.notes.unfit}, {entry.quirks.unfit}]));
    if ~isfield(entry, 'answers')
        entry.answers = entry.unit;
    end
    entry.version = common.version;
end

function entry = read_entry(name)
    file = fullfile(twinbench.internal.shared_folder(), 'catalog', [name, '.json']);
    entry = twinbench.internal.read_json(file);
    entry.options = records(entry.options, {'name', 'type', 'help', 'signature', 'default', ...
                                            'choices', 'min', 'max', 'environment'});
    entry.notes = records(entry.notes, {'code', 'message', 'unfit'});
end

function array = records(list, fields)
    % A struct row in which a key that a record leaves out is [].
    list = twinbench.internal.as_cells(list);
    values = cell(numel(fields), numel(list));
    for k = 1:numel(list)
        [~, row] = ismember(fieldnames(list{k}), fields);
        values(row, k) = struct2cell(list{k});
    end
    array = reshape(cell2struct(values, fields, 1), 1, []);
end
