classdef objects
    %OBJECTS Each scored class's model, its diameter, and whether it is symmetric.

    methods (Static)

        function objects = read_objects(folder, classes, run)
            %READ_OBJECTS The columns name, points, diameter and symmetric, sorted by name.
            %   CLASSES are plain names. Their models are in FOLDER or, if that is [], the option models.

            objects.name = sort(classes(:));
            if ~isempty(run.options.symmetric)
                is_known = @(name) any(strcmp(name, [objects.name; run.entry.data.classes(:)])) || ...
                    has_model(name, folder, run);
                check_symmetric(run.options.symmetric, objects.name, is_known);
            end
            objects.symmetric = twinbench.scorers.stereobj.objects.are_symmetric(objects.name, run);
            per_metre = twinbench.kit.own_poses.per_metre(run.options.unit);
            objects.points = cellfun(@(name) points_of(name, folder, run) / per_metre, objects.name, ...
                                     'UniformOutput', false);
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

function answer = has_model(name, folder, run)
    if isempty(folder)
        answer = isKey(run.options.models, name);
    else
        answer = ~isempty(twinbench.formats.models.find_model(folder, name));
    end
end

function file = model_file(folder, name, run)
    file = twinbench.formats.models.find_model(folder, name);
    if isempty(file)
        error('twinbench:file:missing', ...
              '%s has no %s.xyz, .ply, .obj or .stl. Check the option objects_dir.', folder, name);
    end
    % Meshes beside an .xyz file are usual, and the published scripts pass over them too.
    is_there = @(suffix) ~isempty(twinbench.formats.files.find_file(folder, [name, suffix]));
    run.note('two-meshes', ~is_there('.xyz') && nnz(cellfun(is_there, {'.ply', '.obj', '.stl'})) > 1, {name});
end

function points = points_of(name, folder, run)
    models = run.options.models;
    if ~isempty(folder)
        source = model_file(folder, name, run);
        model = twinbench.formats.models.read_model(source, run);
        points = model.points;
    elseif isKey(models, name)
        source = ['The model ', name];
        points = twinbench.kit.poses.as_points(models(name), source, 3, 1);
    else
        error('twinbench:stereobj:objects', 'The option models has no %s. It has: %s.', ...
              name, strjoin(keys(models), ', '));
    end
    most = twinbench.core.catalog.limit('model_points', 'stereobj');
    if size(points, 1) > most
        error('twinbench:limit:points', ...
              '%s has %d points; the limit is %d. Use a coarser model.', ...
              source, size(points, 1), most);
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
