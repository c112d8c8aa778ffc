function [objects, symmetric] = read_objects(folder, classes, symmetric, notes)
    %READ_OBJECTS The columns name, points, diameter and symmetric, sorted by name.
    %   SYMMETRIC comes back as it is cited: [] if it changes nothing.

    % Choosing among the folder's entries keeps any class name inside it.
    [entries, stems, suffixes] = twinbench.pose.stereobj.names_in(folder);
    [~, preference] = ismember(suffixes, {'.obj', '.ply', '.xyz'});
    objects.name = sort(classes(:));
    files = cell(size(objects.name));
    for k = 1:numel(files)
        ranks = preference(:) .* strcmp(stems(:), objects.name{k});
        if ~any(ranks)
            error('twinbench:file:missing', ...
                  '%s has no %s.xyz, .ply or .obj. Check the option objects_dir.', ...
                  folder, objects.name{k});
        end
        files{k} = fullfile(folder, entries{find(ranks == max(ranks), 1, 'last')});
    end

    entry = twinbench.internal.catalog('stereobj');
    usual = ismember(objects.name, entry.data.symmetric);
    objects.symmetric = usual;
    if ~isempty(symmetric)
        known = [stems(preference > 0), entry.data.classes'];
        objects.symmetric = chosen(symmetric, objects.name, known);
    end
    models = cellfun(@(file) twinbench.pose.internal.read_model(file, notes), files);
    objects.points = {models.points}';
    objects.diameter = cellfun(@twinbench.pose.diameter, objects.points);

    symmetric = objects.name(objects.symmetric)';
    if isequal(objects.symmetric, usual)
        symmetric = [];
    elseif isempty(symmetric)
        symmetric = {'none'};
    end
end

function mask = chosen(symmetric, names, known)
    if isscalar(symmetric) && any(strcmp(symmetric{1}, {'all', 'none'}))
        if any(strcmp(symmetric{1}, names))
            error('twinbench:stereobj:name', ...
                  'symmetric=%s could mean the class of that name. Rename it.', symmetric{1});
        end
        mask = repmat(strcmp(symmetric{1}, 'all'), size(names));
        return
    end
    unknown = symmetric(~ismember(symmetric, known));
    if ~isempty(unknown)
        error('twinbench:options:value', ...
              ['The option symmetric names ''%s'', which has no model. The scored classes ', ...
               'are: %s.'], unknown{1}, strjoin(names', ', '));
    end
    mask = ismember(names, symmetric);
end
