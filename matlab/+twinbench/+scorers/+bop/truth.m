classdef truth
    %TRUTH Read a data set's targets, true poses, cameras and models.
    methods (Static)

        function listed = read_targets(path, run)
            %READ_TARGETS A list of targets, as sorted rows of scene, image, object and instance count.
            [tree, records] = listed_targets(path, run);
            if all(tree.member(records, 'im_id')) && ~any(tree.member(records, 'obj_id'))
                error('twinbench:bop:truth', ...
                      ['%s lists images without obj_id, as test_targets_bop24.json does for detection. ', ...
                       'Set the option task to that, or give targets with obj_id and inst_count.'], path);
            end
            place = places(path, 'target', 1:numel(records));
            listed = cellfun(@(key) whole_numbers(tree, records, key, place), ...
                             {'scene_id', 'im_id', 'obj_id', 'inst_count'}, 'UniformOutput', false);
            listed = sortrows([listed{:}]);
            repeated = find(~twinbench.core.groups.opens_run(listed(:, 1), listed(:, 2), listed(:, 3)), 1);
            if ~isempty(repeated)
                name_of = twinbench.scorers.bop.estimates.row_names(listed(:, 1:3));
                error('twinbench:bop:truth', '%s lists %s twice. Keep one.', path, name_of(repeated));
            end
        end

        function ids = read_image_list(path, run)
            %READ_IMAGE_LIST The scene and image id of each entry of a list of targets, in its order.
            [tree, records] = listed_targets(path, run);
            place = places(path, 'target', 1:numel(records));
            ids = [whole_numbers(tree, records, 'scene_id', place), ...
                   whole_numbers(tree, records, 'im_id', place)];
        end

        function instances = read_instances(root, dataset, image_ids, run)
            %READ_INSTANCES Read the images with these sorted rows of scene and image id.
            %   INSTANCES has each true pose's image, ids (scene, image and object), pose and visibility, in
            %   file order; and each image's camera and depth_scale. A visibility to be derived is NaN.
            runs = twinbench.core.groups.runs_of(image_ids(:, 1));
            [found, cameras] = deal(cell(size(runs)));
            advance = twinbench.core.progress.start('Reading scenes', numel(runs));
            for k = 1:numel(runs)
                ids = image_ids(runs{k}, :);
                paths = twinbench.scorers.bop.layout.scene_files(root, dataset, ids(1), run);
                derives_from_depth = isempty(paths{2}) && isfolder(fullfile(fileparts(paths{1}), 'depth'));
                needs_depth = derives_from_depth || ismember('vsd', run.options.errors);
                [found{k}, cameras{k}] = read_scene(paths, ids, needs_depth, run);
                advance(1);
            end
            [found, cameras] = deal(vertcat(found{:}), vertcat(cameras{:}));
            instances = struct('image', twinbench.core.groups.find_rows(found(:, 1:2), image_ids), ...
                               'ids', found(:, 1:3), 'pose', found(:, 5:16), 'visibility', found(:, 4), ...
                               'camera', cameras(:, 1:9), 'depth_scale', cameras(:, 10));
        end

        function objects = read_objects(root, dataset, ids, run)
            %READ_OBJECTS Read the models of the objects with these sorted IDS.
            %   OBJECTS has each one's id, diameter, model, declared symmetries and their expansion. Its
            %   by_adi marks those that the error ad scores by ADI, and listed counts the data set's objects.
            path = twinbench.scorers.bop.layout.info_file(root, run);
            objects.id = ids;
            if ~isempty(path)
                [objects.diameter, objects.declared] = read_infos(path, ids, run);
            end
            objects.model = arrayfun(@(id) twinbench.scorers.bop.truth.read_mesh(root, id, run), ids, ...
                                     'UniformOutput', false);
            folder = twinbench.scorers.bop.layout.models_folder(root, run);
            run.note('derived-models', numel(ids) * endsWith(folder, 'models'));
            if isempty(path)
                [objects.diameter, objects.declared] = derived_infos(objects.model, ids, run);
            end
            step = run.options.max_sym_disc_step;
            objects.symmetries = cellfun(@(each) twinbench.kit.symmetries.expanded(each, step), ...
                                         objects.declared, 'UniformOutput', false);

            % A model's box is between one and 1.8 diameters across; this far out, the units differ.
            scale_slack = 5;
            across = cellfun(@(model) max(max(model.points, [], 1) - min(model.points, [], 1)), ...
                             objects.model) ./ objects.diameter;
            odd = across > scale_slack | across < 1 / scale_slack;
            run.note('model-scale', odd, ids);
            objects.by_adi = cellfun(@(each) ~isempty(each.discrete) || ~isempty(each.continuous), ...
                                     objects.declared);
            if ~isempty(dataset.object_ids) || ~isempty(dataset.adi_ids)
                objects.by_adi = ismember(ids, dataset.adi_ids);
            end
            known = twinbench.scorers.bop.truth.known_ids(root, dataset, run);
            run.note('unlisted-objects', ~ismember(ids, known), ids, 'dataset', dataset.name);
            known = unique([ids; known(:)]);
            for option = {'adi_objects', 'objects'}
                chosen = run.options.(option{1});
                run.note('unknown-choice', ~ismember(chosen, known), chosen, 'option', option{1});
            end
            objects.listed = numel(known);
            if ~isempty(run.options.objects)
                objects.listed = numel(run.options.objects);
            end
        end

        function model = read_mesh(root, object_id, run)
            %READ_MESH One object's model.
            path = twinbench.scorers.bop.layout.mesh_file(root, object_id, run);
            model = twinbench.formats.models.read_model(path, run);
            most = twinbench.core.catalog.limit('model_points', 'bop');
            if size(model.points, 1) > most
                error('twinbench:limit:points', ...
                      '%s has over %d points, which is the limit. Use a coarser model.', path, most);
            elseif ismember('vsd', run.options.errors) && isempty(model.faces)
                error('twinbench:pose:model', ...
                      '%s has no faces, so VSD cannot draw it. Leave vsd out of the option errors.', path);
            end
        end

        function ids = known_ids(root, dataset, run)
            %KNOWN_IDS The data set's objects: the toolkit's, else those described, else those with meshes.
            ids = dataset.object_ids;
            if ~isempty(ids)
                return
            end
            path = twinbench.scorers.bop.layout.info_file(root, run);
            if isempty(path)
                ids = twinbench.scorers.bop.layout.mesh_ids(root, run);
            else
                ids = twinbench.scorers.bop.truth.described_ids(path);
            end
        end

        function ids = described_ids(path)
            %DESCRIBED_IDS The sorted keys of a file that is by object or by image, as a column.
            [~, ~, ids] = by_id(path, zeros(0, 1), 'object', []);
        end

    end
end

function [tree, records] = listed_targets(path, run)
    tree = twinbench.formats.JsonTree(path, run);
    records = entries_of(tree, 1);
    if isempty(records)
        error('twinbench:bop:truth', '%s must be a list of one or more targets.', path);
    end
end

function [diameters, declared] = read_infos(path, ids, run)
    [infos, tree] = by_id(path, ids, 'object', run);
    place = places(path, 'object', ids);
    diameters = finite_numbers(tree, infos, 'diameter', place);
    if ~all(diameters > 0)
        error('twinbench:bop:truth', '%s: diameter must be above 0.', place(find(diameters <= 0, 1)));
    end
    declared = declared_symmetries(tree, infos, place);
    run.note('symmetry-keys', has_other_symmetry_key(tree, infos), ids);
end

function [diameters, declared] = derived_infos(models, ids, run)
    diameters = cellfun(@(model) twinbench.kit.poses.diameter(model.points), models);
    if ~all(diameters)
        error('twinbench:pose:model', 'The model of object %d is one point, with no diameter.', ...
              ids(find(diameters == 0, 1)));
    end
    run.note('derived-diameters', numel(ids));
    declared = repmat({twinbench.kit.symmetries.as_declared(struct(), '')}, size(ids));
end

function [instances, cameras] = read_scene(paths, ids, needs_depth, run)
    % INSTANCES has rows of three ids, a visibility and a pose; CAMERAS of K and a depth scale.
    [lists, poses] = by_id(paths{1}, ids(:, 2), 'image', run);
    [camera_nodes, views] = by_id(paths{3}, ids(:, 2), 'image', run);
    [records, image, counts] = entries_of(poses, lists);
    [info_counts, need] = deal(counts, 'needs a list');
    if ~isempty(paths{2})
        [lists, infos] = by_id(paths{2}, ids(:, 2), 'image', run);
        [info_records, ~, info_counts] = entries_of(infos, lists);
        need = ['and ', twinbench.formats.files.file_name(paths{2}), ' need equally long lists'];
    end
    bad = find(counts ~= info_counts, 1);
    if ~isempty(bad)
        error('twinbench:bop:truth', '%s %s for image %d, with an entry for each instance.', ...
              paths{1}, need, ids(bad, 2));
    end
    in_poses = places(paths{1}, 'image', ids(image, 2));
    in_cameras = places(paths{3}, 'image', ids(:, 2));

    pose = [finite_numbers(poses, records, 'cam_R_m2c', in_poses, 9), ...
            finite_numbers(poses, records, 'cam_t_m2c', in_poses, 3)];
    cameras = [finite_numbers(views, camera_nodes, 'cam_K', in_cameras, 9), ones(size(camera_nodes))];
    if needs_depth
        cameras(:, 10) = finite_numbers(views, camera_nodes, 'depth_scale', in_cameras);
    end
    bad = find(~twinbench.kit.surface.are_cameras(cameras(:, 1:9)) | cameras(:, 10) <= 0, 1);
    if ~isempty(bad)
        error('twinbench:bop:truth', ...
              ['%s: cam_K must be written by rows, with focal lengths, and end in 0, 0, 1; ', ...
               'depth_scale must be above 0.'], in_cameras(bad));
    end
    objects = whole_numbers(poses, records, 'obj_id', in_poses);
    visibility = nan(size(objects));
    if ~isempty(paths{2})
        in_infos = places(paths{2}, 'image', ids(image, 2));
        visibility = finite_numbers(infos, info_records, 'visib_fract', in_infos);
    end
    instances = [ids(image, :), objects, visibility, pose(:, [1:3, 10, 4:6, 11, 7:9, 12])];
end

function declared = declared_symmetries(tree, infos, place)
    % A cell column with each object's. A row that cannot be read is NaN, and is then refused.
    [matrix, vector] = deal({16, [4, 4]}, {3, [3, 1], [1, 3]});
    lists = tree.member(infos, 'symmetries_discrete');
    [~, is_alone] = in_any_shape(tree, lists, matrix);
    [matrices, matrix_of] = listed_or_alone(tree, lists, is_alone | tree.kinds(lists) ~= '[');
    lists = tree.member(infos, 'symmetries_continuous');
    [turns, turn_of] = listed_or_alone(tree, lists, tree.kinds(lists) ~= '[');
    discrete = in_any_shape(tree, matrices, matrix);
    continuous = struct('axis', num2cell(in_any_shape(tree, tree.member(turns, 'axis'), vector), 2), ...
                        'offset', num2cell(in_any_shape(tree, tree.member(turns, 'offset'), vector), 2));
    declared = cell(numel(infos), 1);
    for k = 1:numel(infos)
        info.symmetries_discrete = discrete(matrix_of == k, :);
        info.symmetries_continuous = continuous(turn_of == k);
        declared{k} = twinbench.kit.symmetries.as_declared(info, place(k));
    end
end

function [values, sound] = in_any_shape(tree, nodes, shapes)
    [values, sound] = tree.matrices(nodes, shapes{1});
    for k = 2:numel(shapes)
        if ~all(sound)
            others = ~sound;
            [values(others, :), sound(others)] = tree.matrices(nodes(others), shapes{k});
        end
    end
end

function marks = has_other_symmetry_key(tree, infos)
    [~, owner, keys] = tree.members(infos);
    is_other = ~cellfun('isempty', regexpi(keys, 'sym', 'once')) & ...
        ~ismember(keys, {'symmetries_discrete', 'symmetries_continuous'});
    marks = ismember((1:numel(infos))', owner(is_other));
end

function [nodes, owner, counts] = entries_of(tree, lists)
    % The records in each list. COUNTS is NaN for a value that is neither a list nor a record.
    kinds = tree.kinds(lists);
    [nodes, owner] = listed_or_alone(tree, lists, kinds == '{');
    counts = twinbench.core.groups.sum_by(owner, 1, numel(lists));
    counts(kinds ~= '[' & kinds ~= '{') = NaN;
end

function [nodes, owner] = listed_or_alone(tree, lists, is_alone)
    % JSONENCODE writes a list of one without the list, so a value that IS_ALONE stands for such a list.
    [nodes, owner] = tree.children(lists .* ~is_alone);
    alone = twinbench.core.groups.where(is_alone & lists > 0);
    [owner, order] = sort([owner; alone]);
    nodes = [nodes; lists(alone, 1)];
    nodes = nodes(order, 1);
end

function place = places(path, what, ids)
    % A function that says where a record is, for a message.
    place = @(row) sprintf('%s, %s %d', path, what, ids(row));
end

function [nodes, tree, listed] = by_id(path, ids, what, run)
    % The values for IDS in a JSON object whose keys are ids, and all of its ids.
    tree = twinbench.formats.JsonTree(path, run);
    [nodes, ~, keys] = tree.members(1);
    is_id = cellfun(@(key) any(numel(key) == 1:15) && all(key >= '0' & key <= '9'), keys);
    nodes = nodes(is_id, 1);
    numbers = reshape(str2double(keys(is_id, 1)), [], 1);
    [listed, last, key_of] = unique(numbers, 'last');
    [found, place] = ismember(ids, listed);
    if ~all(found)
        error('twinbench:bop:truth', ...
              ['%s has no key "%d", although a target names that %s. Check that the targets are ', ...
               'those of this data set and split.'], path, ids(find(~found, 1)), what);
    end
    counts = twinbench.core.groups.sum_by(key_of(:), 1, numel(listed));
    repeated = find(counts(place) > 1, 1);
    if ~isempty(repeated)
        error('twinbench:bop:truth', '%s has %s %d under keys that differ in zeros. Keep one.', ...
              path, what, ids(repeated));
    end
    nodes = nodes(last(place), 1);
end

function values = finite_numbers(tree, records, key, place, count)
    % Each record's finite number under KEY, or its list of COUNT of them.
    nodes = tree.member(records, key);
    if nargin < 5
        values = tree.numbers(nodes);
        wanted = 'a finite number';
    else
        values = tree.matrices(nodes, count);
        wanted = sprintf('a list of %d finite numbers', count);
    end
    bad = find(~all(abs(values) <= 1e70, 2), 1);
    if ~isempty(bad)
        error('twinbench:bop:truth', '%s: it needs %s, as %s.', place(bad), key, wanted);
    end
end

function values = whole_numbers(tree, records, key, place)
    % Each record's id or count under KEY, which may be written as "12" or 12.0.
    nodes = tree.member(records, key);
    values = tree.numbers(nodes);
    is_text = tree.kinds(nodes) == '"';
    if any(is_text)
        % STR2DOUBLE alone would take such texts as 1,5 and 0i.
        texts = tree.texts(nodes(is_text));
        texts(~strcmp(texts, regexp(texts, ' *[0-9]+(\.0*)? *', 'match', 'once'))) = {''};
        values(is_text) = str2double(texts);
    end
    bad = find(~twinbench.scorers.bop.result_rows.are_ids(values) | values < 0, 1);
    if ~isempty(bad)
        error('twinbench:bop:truth', '%s: it needs %s, as a whole number from 0.', place(bad), key);
    end
end
