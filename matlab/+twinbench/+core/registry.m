classdef registry
    %REGISTRY Benchmarks from outside twinbench, whose entries the variable TWINBENCH_PATH lists.

    methods (Static)

        function name = register(path)
            %REGISTER Put an entry in front of the variable. See twinbench.register.
            entry = twinbench.core.registry.read_entry(path);
            if any(entry.file == pathsep)
                refuse(entry.file, ['TWINBENCH_PATH cannot hold a path with ', pathsep, ' in it']);
            end
            others = listed();
            setenv('TWINBENCH_PATH', strjoin([{entry.file}, others(~strcmp(others, entry.file))], pathsep));
            name = entry.name;
        end

        function names = built_in()
            %BUILT_IN The names of twinbench's own benchmarks, as a cell row.
            persistent known
            if isempty(known)
                folder = fullfile(twinbench.core.paths.shared_folder(), 'catalog');
                found = regexp(twinbench.core.paths.list_folder(folder), '^[a-z].*(?=\.json$)', ...
                               'match', 'once');
                known = reshape(setdiff(found, {'', 'common'}), 1, []);
            end
            names = known;
        end

        function entries = outside()
            %OUTSIDE The entries that the variable lists, in its order, as a cell row.
            entries = cellfun(@(file) twinbench.core.registry.read_entry(file), listed(), ...
                              'UniformOutput', false);
        end

        function entry = read_entry(file)
            %READ_ENTRY An outside entry, checked, with its own path in the field file.
            file = twinbench.core.paths.absolute(file);
            entry = decoded(file);
            for key = {'name', 'title', 'version', 'pred', 'gt', 'unit'}
                if ~has_texts(entry, key) || isempty(entry.(key{1}))
                    refuse(file, ['it needs ', key{1}, ', as text']);
                end
            end
            if ~is_name(entry.name)
                refuse(file, 'its name must be in lower-case letters, digits and _');
            elseif ismember(entry.name, [twinbench.core.registry.built_in(), {'common'}])
                refuse(file, ['the name ', entry.name, ' belongs to twinbench']);
            elseif ~isfield(entry, 'headline') || ~iscellstr(entry.headline)
                refuse(file, 'it needs headline, as a list of metric keys');
            end
            % The keys that each item of a list must have, as text, and those that it may have.
            entry = with_list(entry, 'options', {'name', 'type', 'help', 'signature'}, ...
                              {'default', 'choices', 'min', 'max'}, file);
            entry = with_list(entry, 'quirks', {'name', 'found', 'published', 'strict', 'effect'}, ...
                              {'unfit', 'in_sweep', 'group'}, file);
            entry = with_list(entry, 'notes', {'code', 'message'}, {'unfit', 'in_sweep'}, file);
            entry = with_list(entry, 'metric_keys', {'key', 'help'}, {}, file);
            entry = with_list(entry, 'in_memory', {'language', 'help'}, {}, file);
            entry = with_list(entry, 'batch_keys', {'name', 'type'}, {}, file);
            check_options(twinbench.core.values.as_cells(entry.options), file);
            entry.file = file;
        end

    end
end

function files = listed()
    files = strsplit(getenv('TWINBENCH_PATH'), pathsep);
    files = files(~cellfun('isempty', files));
end

function entry = decoded(file)
    if ~isfile(file)
        refuse(file, 'it cannot be read (No such file or directory)');
    end
    try
        text = fileread(file);
        % A byte-order mark may stand before the object.
        entry = twinbench.core.interpreter.decode_json(text(find([text, '{'] == '{', 1):end));
    catch failure
        refuse(file, ['it is not valid JSON in UTF-8 (', failure.message, ')']);
    end
end

function entry = with_list(entry, key, needed, allowed, file)
    if ~isfield(entry, key)
        entry.(key) = [];
    end
    for item = twinbench.core.values.as_cells(entry.(key))
        if ~has_texts(item{1}, needed)
            refuse(file, [key, ' must be a list of objects with ', strjoin(needed, ', ')]);
        end
        unknown = setdiff(fieldnames(item{1}), [needed, allowed]);
        if ~isempty(unknown)
            refuse(file, [key, ' may have no key ', unknown{1}]);
        end
    end
end

function check_options(options, file)
    common = jsondecode(fileread(fullfile(twinbench.core.paths.shared_folder(), 'catalog', 'common.json')));
    taken = cellfun(@(option) option.name, twinbench.core.values.as_cells(common.options), ...
                    'UniformOutput', false);
    listed_types = {'integer', 'number', 'text', 'path'};
    choices.type = [{'boolean', 'function'}, listed_types, strcat(listed_types, 's')];
    choices.signature = {'always', 'changed', 'never'};
    for k = 1:numel(options)
        option = options{k};
        needs = ['the option ', option.name, ' needs'];
        if any(strcmp(option.name, taken)) || ~is_name(option.name)
            refuse(file, [needs, ' a name of its own, in lower-case letters, digits and _']);
        end
        for key = {'type', 'signature'}
            if ~any(strcmp(option.(key{1}), choices.(key{1})))
                refuse(file, [needs, ' a ', key{1}, ' out of ', strjoin(choices.(key{1}), ', ')]);
            end
        end
        taken{end + 1} = option.name; %#ok<AGROW>
    end
end

function answer = is_name(text)
    answer = ~isempty(regexp(text, '^[a-z][a-z0-9_]*$', 'once'));
end

function answer = has_texts(item, keys)
    answer = isscalar(item) && all(isfield(item, keys)) && all(cellfun(@(key) ischar(item.(key)), keys));
end

function refuse(file, reason)
    error('twinbench:register:entry', ...
          '%s is no benchmark''s entry: %s. Mend it, or take it out of TWINBENCH_PATH.', file, reason);
end
