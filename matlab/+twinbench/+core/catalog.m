classdef catalog
    %CATALOG Each benchmark's options, quirks and note texts, read from shared/catalog.

    methods (Static)

        function entry = entry(benchmark)
            %ENTRY A benchmark's options, quirks and note texts, read from shared/catalog.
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
                      twinbench.core.values.describe(benchmark), strjoin(names, ', '));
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

        function value = limit(name, benchmark)
            %LIMIT A limit on input: one that holds for every benchmark, or that BENCHMARK's own.

            persistent limits
            if nargin < 2
                benchmark = 'common';
            end
            if ~isfield(limits, benchmark)
                % Not through READ_JSON, which asks for limits itself.
                file = fullfile(twinbench.core.paths.shared_folder(), 'catalog', [benchmark, '.json']);
                entry = jsondecode(fileread(file));
                limits.(benchmark) = cell2struct({entry.limits.value}, {entry.limits.name}, 2);
            end
            value = limits.(benchmark).(name);
        end

        function quirks = quirks_of(entry, protocol)
            %QUIRKS_OF The names of the switches that a protocol turns on.

            quirks = {};
            if strcmp(protocol, 'published')
                quirks = {entry.quirks.name};
            end
        end

    end
end

function entry = read_entry(name)
    file = fullfile(twinbench.core.paths.shared_folder(), 'catalog', [name, '.json']);
    entry = twinbench.formats.json.read_json(file);
    entry.options = records(entry.options, {'name', 'type', 'help', 'signature', 'default', ...
                                            'choices', 'min', 'max', 'environment'});
    entry.notes = records(entry.notes, {'code', 'message', 'unfit'});
end

function array = records(list, fields)
    % A struct row in which a key that a record leaves out is [].
    list = twinbench.core.values.as_cells(list);
    values = cell(numel(fields), numel(list));
    for k = 1:numel(list)
        [~, row] = ismember(fieldnames(list{k}), fields);
        values(row, k) = struct2cell(list{k});
    end
    array = reshape(cell2struct(values, fields, 1), 1, []);
end
