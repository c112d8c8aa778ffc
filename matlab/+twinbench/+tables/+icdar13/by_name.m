function [names, contents] = by_name(given, task, role)
    %BY_NAME The names and the regions or tables of a struct array of documents, as cell columns.

    field = 'regions';
    if strcmp(task, 'str')
        field = 'tables';
    end
    sound = isstruct(given) && all(isfield(given, {'name', field}));
    if sound
        names = cellfun(@twinbench.core.values.plain_text, reshape({given.name}, [], 1), ...
                        'UniformOutput', false);
        contents = reshape({given.(field)}, [], 1);
        sound = iscellstr(names) && all(cellfun('size', names, 1) == 1) && ...
            numel(unique(names)) == numel(names);
    end
    if ~sound
        error('twinbench:icdar13:content', ...
              ['%s: for the task %s it must be a struct array with the fields name and %s, ', ...
               'and one element for each document.'], role, task, field);
    end
end
