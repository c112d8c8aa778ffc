classdef objects
    %OBJECTS Each scored class's model, its diameter, and whether it is symmetric.

    methods (Static)

        function objects = read_objects(folder, classes, run)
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

            % Meshes beside an .xyz file are usual, and the published scripts pass over them too.
            is_there = @(name) ~isempty(twinbench.formats.files.find_file(folder, name));
            has_two = @(name) ~is_there([name, '.xyz']) && is_there([name, '.ply']) && ...
                is_there([name, '.obj']);
            run.note('two-meshes', cellfun(has_two, objects.name), objects.name);

            if ~isempty(run.options.symmetric)
                is_known = @(name) any(strcmp(name, run.entry.data.classes)) || ...
                    ~isempty(twinbench.formats.models.find_model(folder, name));
                check_symmetric(run.options.symmetric, objects.name, is_known);
            end
            objects.symmetric = twinbench.scorers.stereobj.objects.are_symmetric(objects.name, run);
            most = twinbench.core.catalog.limit('model_points', 'stereobj');
            objects.points = cellfun(@(file) points_in(file, most, run), files, 'UniformOutput', false);
            objects.diameter = cellfun(@twinbench.kit.poses.diameter, objects.points);
        end

        function mask = are_symmetric(names, run)
            %ARE_SYMMETRIC Mark the classes that are scored by ADD-S.
            chosen = run.options.symmetric;
            if isempty(chosen)
                mask = is_usually_symmetric(names);
            elseif isscalar(chosen) && any(strcmp(chosen{1}, {'all', 'none'}))
                mask = repmat(strcmp(chosen{1}, 'all'), size(names));
            else
                mask = ismember(names, chosen);
            end
        end

        function objects = one_object(objects, name)
            %ONE_OBJECT The row of one class.
            objects = twinbench.core.groups.take(objects, strcmp(name, objects.name));
        end

        function symmetric = cited_symmetric(objects)
            %CITED_SYMMETRIC The option symmetric as it is cited: [] if it changes nothing.
            symmetric = objects.name(objects.symmetric)';
            if isequal(objects.symmetric, is_usually_symmetric(objects.name))
                symmetric = [];
            elseif isempty(symmetric)
                symmetric = {'none'};
            end
        end

    end
end

function mask = is_usually_symmetric(names)
    entry = twinbench.core.catalog.entry('stereobj');
    mask = ismember(names, entry.data.symmetric);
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

function check_symmetric(symmetric, names, is_known)
    if isscalar(symmetric) && any(strcmp(symmetric{1}, {'all', 'none'}))
        if any(strcmp(symmetric{1}, names))
            error('twinbench:stereobj:name', ...
                  'symmetric=%s could mean the class of that name. Rename it.', symmetric{1});
        end
        return
    end
    unknown = symmetric(~cellfun(is_known, symmetric));
    if ~isempty(unknown)
        error('twinbench:options:value', ...
              ['The option symmetric names ''%s'', which has no model. The scored classes ', ...
               'are: %s.'], unknown{1}, strjoin(names', ', '));
    end
end
