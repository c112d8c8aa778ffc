classdef catalog
    %CATALOG Each benchmark's options, quirks and note texts, read from shared/catalog.

    methods (Static)

        function names = benchmarks()
            %BENCHMARKS The names of all benchmarks, as a cell row in alphabetical order.
            outside = cellfun(@(raw) raw.name, twinbench.core.registry.outside(), 'UniformOutput', false);
            names = reshape(unique([twinbench.core.registry.built_in(), outside]), 1, []);
        end

        function content = common()
            %COMMON What holds for every benchmark.
            content = read('common');
        end

        function value = limit(name, benchmark)
            %LIMIT A limit on input: one that holds for every benchmark, or that BENCHMARK's own.
            if nargin < 2
                benchmark = 'common';
            end
            content = read(benchmark);
            value = content.limits(strcmp(name, {content.limits.name})).value;
        end

        function entry = entry(benchmark)
            %ENTRY A benchmark's entry, whatever the letter case of its name.
            %   It has the struct arrays options, quirks and notes; options and notes end with those
            %   that all benchmarks share. Its file is empty for a built-in benchmark.
            common = read('common');
            entry = find_entry(twinbench.core.values.plain_text(benchmark));
            entry.options = [entry.options, common.options];
            entry.notes = [entry.notes, common.notes];
            entry.quirks = records(entry.quirks, {'name', 'found', 'published', 'strict', 'effect', ...
                                                  'unfit', 'in_sweep', 'group'});
            entry.codes = [{entry.notes.code}, {entry.quirks.name}];
            is_unfit = are_true([{entry.notes.unfit}, {entry.quirks.unfit}]);
            in_sweep = are_true([{entry.notes.in_sweep}, {entry.quirks.in_sweep}]);
            entry.unfit = entry.codes(is_unfit);
            entry.in_sweep = entry.codes(is_unfit | in_sweep);
            entry.from_scoring = {entry.notes(are_true({entry.notes.from_scoring})).code};
            entry = or_defaults(entry, struct('answers', entry.unit, 'version', common.version, ...
                                              'file', '', 'matlab', '', 'several', false, ...
                                              'explain', struct(), 'metric_keys', [], 'in_memory', []));
            entry.explain = or_defaults(entry.explain, common.explain);
            if isempty(entry.batch_keys)
                entry.batch_keys = common.batch_keys;
            end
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

function entry = find_entry(benchmark)
    if ischar(benchmark) && any(strcmpi(benchmark, twinbench.core.registry.built_in()))
        entry = read(lower(benchmark));
        return
    end
    for raw = twinbench.core.registry.outside()
        if ischar(benchmark) && strcmpi(benchmark, raw{1}.name)
            entry = with_records(raw{1});
            return
        end
    end
    error('twinbench:evaluate:benchmark', 'There is no benchmark %s. Choose from: %s.', ...
          twinbench.core.values.describe(benchmark), strjoin(twinbench.core.catalog.benchmarks(), ', '));
end

function content = read(name)
    persistent known
    if ~isfield(known, name)
        file = fullfile(twinbench.core.paths.shared_folder(), 'catalog', [name, '.json']);
        known.(name) = with_records(jsondecode(fileread(file)));
    end
    content = known.(name);
end

function entry = with_records(entry)
    entry.options = records(entry.options, {'name', 'type', 'help', 'signature', 'default', ...
                                            'choices', 'min', 'max', 'environment', 'in_merge'});
    entry.notes = records(entry.notes, {'code', 'message', 'unfit', 'in_sweep', 'from_scoring'});
end

function array = records(list, fields)
    % A struct row in which a key that a record leaves out is [].
    list = twinbench.core.values.as_cells(list);
    values = cell(numel(fields), numel(list));
    for k = 1:numel(list)
        for row = find(isfield(list{k}, fields))
            values{row, k} = list{k}.(fields{row});
        end
    end
    array = reshape(cell2struct(values, fields, 1), 1, []);
end

function marks = are_true(flags)
    marks = cellfun(@(flag) isequal(flag, true), flags);
end

function content = or_defaults(content, defaults)
    for name = fieldnames(defaults)'
        if ~isfield(content, name{1})
            content.(name{1}) = defaults.(name{1});
        end
    end
end
