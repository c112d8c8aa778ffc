classdef objects
    %OBJECTS Each scored class's model, its diameter, and whether it is symmetric.

    methods (Static)

        function objects = read_objects(folder, classes, symmetric, run)
            %READ_OBJECTS The columns name, points, diameter and symmetric, sorted by name.
            %   CLASSES are plain names.

            objects.name = sort(classes(:));
            files = cellfun(@(name) twinbench.formats.models.find_model(folder, name), objects.name, ...
                            'UniformOutput', false);
            missing = find(cellfun('isempty', files), 1);
            if ~isempty(missing)
                error('twinbench:file:missing', ...
                      '%s has no %s.xyz, .ply or .obj. Check the option objects_dir.', ...
                      folder, objects.name{missing});
            end

            entry = twinbench.core.catalog.entry('stereobj');
            objects.symmetric = ismember(objects.name, entry.data.symmetric);
            if ~isempty(symmetric)
                is_known = @(name) any(strcmp(name, entry.data.classes)) || ...
                    ~isempty(twinbench.formats.models.find_model(folder, name));
                objects.symmetric = chosen(symmetric, objects.name, is_known);
            end
            most = entry.limits(strcmp({entry.limits.name}, 'model_points')).value;
            objects.points = cellfun(@(file) points_in(file, most, run), files, 'UniformOutput', false);
            objects.diameter = cellfun(@twinbench.kit.poses.diameter, objects.points);
        end

    end
end

function points = points_in(file, most, run)
    model = twinbench.formats.models.read_model(file, run);
    points = model.points;
    if size(points, 1) > most
        error('twinbench:limit:points', ...
              '%s has %d points; the limit is %d. Use a coarser model.', ...
              file, size(points, 1), most);
    end
end

function mask = chosen(symmetric, names, is_known)
    if isscalar(symmetric) && any(strcmp(symmetric{1}, {'all', 'none'}))
        if any(strcmp(symmetric{1}, names))
            error('twinbench:stereobj:name', ...
                  'symmetric=%s could mean the class of that name. Rename it.', symmetric{1});
        end
        mask = repmat(strcmp(symmetric{1}, 'all'), size(names));
        return
    end
    unknown = symmetric(~cellfun(is_known, symmetric));
    if ~isempty(unknown)
        error('twinbench:options:value', ...
              ['The option symmetric names ''%s'', which has no model. The scored classes ', ...
               'are: %s.'], unknown{1}, strjoin(names', ', '));
    end
    mask = ismember(names, symmetric);
end
