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
            for key = {'explain', 'paper'}
                value = member(entry, key{1}, struct());
                if ~isstruct(value) || ~isscalar(value)
                    refuse(file, [key{1}, ' must be an object']);
                end
            end
            causes = member(member(entry, 'explain', struct()), 'causes', []);
            if ~are_objects(causes, @(one) isfield(one, 'name') && iscellstr(struct2cell(one)))
                refuse(file, 'explain.causes must be a list of objects with name, all in text');
            end
            check_paper(member(entry, 'paper', struct()), file);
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

function check_paper(paper, file)
    for key = reshape(fieldnames(paper), 1, [])
        value = paper.(key{1});
        switch key{1}
            case {'unscaled', 'lower', 'descriptive', 'resampled'}
                [is_sound, form] = deal(are_texts(value), 'a list of metric keys');
            case 'undefined'
                [is_sound, form] = deal(isnumeric(value), 'a list of numbers');
            case 'added'
                is_sound = are_objects(value, @(rule) is_rule(rule));
                form = 'a list of objects with the lists when and keys';
            case 'groups'
                is_sound = is_groups(value);
                form = 'an object of texts with table and noun; keys and columns are equally long lists';
            otherwise
                refuse(file, ['paper may have no key ', key{1}]);
        end
        if ~is_sound
            refuse(file, ['paper.', key{1}, ' must be ', form]);
        end
    end
end

function answer = is_rule(rule)
    answer = all(isfield(rule, {'when', 'keys'})) && are_texts(rule.when) && are_texts(rule.keys);
end

function answer = is_groups(groups)
    answer = has_texts(groups, {'table', 'noun'});
    if answer
        keys = member(groups, 'keys', []);
        columns = member(groups, 'columns', keys);
        answer = are_texts(keys) && are_texts(columns) && numel(keys) == numel(columns) && ...
            has_texts(groups, setdiff(fieldnames(groups), {'keys', 'columns'}));
    end
end

function answer = are_texts(list)
    answer = iscellstr(list) || (isnumeric(list) && isempty(list));
end

function answer = are_objects(list, is_sound)
    answer = all(cellfun(@(one) isstruct(one) && isscalar(one) && is_sound(one), ...
                         twinbench.core.values.as_cells(list)));
end

function value = member(object, key, value)
    if isfield(object, key)
        value = object.(key);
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
