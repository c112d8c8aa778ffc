function found = open_source(given, task, ending, role)
    %OPEN_SOURCE Truth or results by name, in a folder or in memory.
    %   found.names are sorted, and found.label is for messages. found.tables(NAMES, RUN) has a
    %   file for each name; one that this source lacks has no tables.

    if ischar(given)
        files = twinbench.tables.icdar13.NamedFiles(given, ending);
        found = struct('names', {files.names}, 'label', given);
        found.tables = @(names, run) from_files(files, names, ending, task, run);
    else
        [given_names, contents] = twinbench.tables.icdar13.by_name(given, task, role);
        found = struct('names', {sort(given_names)}, 'label', role);
        found.tables = @(names, run) from_memory(given_names, contents, names, task, role, run);
    end
end

function tables = from_files(files, names, ending, task, run)
    paths = repmat({''}, size(names));
    for k = 1:numel(names)
        try
            paths{k} = files.path_of(names{k});
        catch failure
            run.refuse_error(failure);
        end
        if ~isempty(paths{k}) && isempty(strfind(paths{k}, [names{k}, ending]))
            run.note('name-case', 1, 'name', twinbench.formats.files.file_name(paths{k}));
        end
    end
    tables = twinbench.tables.icdar13.tables_in_files(paths, task, run);
end

function tables = from_memory(given_names, contents, names, task, role, run)
    [~, place] = ismember(names, given_names);
    contents = [{[]}; contents];
    sources = strcat({[role, ' for ']}, names);
    tables = twinbench.tables.icdar13.tables_in_memory(contents(place + 1, 1), sources, task, ...
                                                       run);
end
