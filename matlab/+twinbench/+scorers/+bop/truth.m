classdef truth
    %TRUTH Read a data set's targets, true poses, cameras and models.
    methods (Static)

        function targets = read_targets(root, run)
            %READ_TARGETS The list of targets, sorted by ids: scene, image and object.
            %   TARGETS also has their inst_count and image, which is a row of image_ids.
            path = run.options.targets_file;
            if isempty(path)
                path = twinbench.scorers.bop.datasets.file_in(root, 'test_targets_bop19.json');
            end
            tree = twinbench.formats.JsonTree(path, run);
            if tree.kinds(1) ~= '[' || tree.counts(1) == 0
                error('twinbench:bop:truth', '%s must be a list of one or more targets.', path);
            end
            records = tree.children(1);
            listed = cellfun(@(key) whole_numbers(tree, records, key, path), ...
                             {'scene_id', 'im_id', 'obj_id', 'inst_count'}, 'UniformOutput', false);
            listed = sortrows([listed{:}]);
            repeated = find(~twinbench.core.groups.opens_run(listed(:, 1), listed(:, 2), listed(:, 3)), 1);
            if ~isempty(repeated)
                name_of = twinbench.scorers.bop.estimates.row_names(listed(:, 1:3));
                error('twinbench:bop:truth', '%s lists %s twice. Keep one.', path, name_of(repeated));
            end
            opens = twinbench.core.groups.opens_run(listed(:, 1), listed(:, 2));
            targets = struct('ids', listed(:, 1:3), 'inst_count', listed(:, 4), 'image', cumsum(opens), ...
                             'image_ids', listed(opens, 1:2));
        end

        function scenes = read_scenes(root, dataset, targets, run)
            %READ_SCENES Read the scenes that the targets name, and keep the instances that count.
            %   SCENES has the target, pose and visibility of each valid instance, by target and in file
            %   order; and the camera and depth_scale of each image.
            needs_depth = ismember('vsd', run.options.errors);
            runs = twinbench.core.groups.runs_of(targets.image_ids(:, 1));
            [instances, cameras] = deal(cell(size(runs)));
            for k = 1:numel(runs)
                ids = targets.image_ids(runs{k}, :);
                folder = twinbench.scorers.bop.datasets.scene_folder(root, dataset, ids(1));
                if ~isfolder(folder)
                    error('twinbench:file:missing', ...
                          'There is no folder %s. Check the data set, the split and the split type.', ...
                          folder);
                end
                [instances{k}, cameras{k}] = read_scene(folder, ids, needs_depth, run);
            end
            instances = vertcat(instances{:});
            cameras = vertcat(cameras{:});
            target = twinbench.core.groups.find_rows(instances(:, 1:3), targets.ids);
            visibility = instances(:, 4);
            kept = valid_instances(target, visibility, targets, run);
            scenes = struct('target', target(kept, 1), 'pose', instances(kept, 5:16), ...
                            'visibility', visibility(kept, 1), 'camera', cameras(:, 1:9), ...
                            'depth_scale', cameras(:, 10));
        end

        function objects = read_objects(root, dataset, ids, run)
            %READ_OBJECTS Read models_eval for the objects with these sorted IDS.
            %   OBJECTS has each one's id, diameter, model, declared symmetries and their expansion. Its
            %   by_adi marks those that the error ad scores by ADI, and listed counts the data set's objects.
            folder = fullfile(root, 'models_eval');
            path = twinbench.scorers.bop.datasets.file_in(folder, 'models_info.json');
            [infos, tree, described] = by_id(path, ids, 'object', run);
            objects.id = ids;
            objects.diameter = finite_numbers(tree, infos, 'diameter', path);
            if ~all(objects.diameter > 0)
                error('twinbench:bop:truth', '%s: every diameter must be above 0.', path);
            end
            objects.declared = declared_symmetries(tree, infos, ids, path);
            step = run.options.max_sym_disc_step;
            objects.symmetries = cellfun(@(each) twinbench.kit.symmetries.expanded(each, step), ...
                                         objects.declared, 'UniformOutput', false);
            objects.model = arrayfun(@(id) read_mesh(folder, id, run), ids, 'UniformOutput', false);

            % A model's box is between one and 1.8 diameters across; this far out, the units differ.
            scale_slack = 5;
            across = cellfun(@(model) max(max(model.points, [], 1) - min(model.points, [], 1)), ...
                             objects.model) ./ objects.diameter;
            odd = across > scale_slack | across < 1 / scale_slack;
            run.note('model-scale', odd, ids);
            objects.by_adi = cellfun(@(each) ~isempty(each.discrete) || ~isempty(each.continuous), ...
                                     objects.declared);
            if ~isempty(dataset.object_ids)
                objects.by_adi = ismember(ids, dataset.adi_ids);
                described = dataset.object_ids;
            end
            objects.listed = numel(unique([ids; described(:)]));
        end

    end
end

function [instances, cameras] = read_scene(folder, ids, needs_depth, run)
    % INSTANCES has rows of three ids, a visibility and a pose; CAMERAS of K and a depth scale.
    paths = cellfun(@(name) twinbench.scorers.bop.datasets.file_in(folder, ['scene_', name, '.json']), ...
                    {'gt', 'gt_info', 'camera'}, 'UniformOutput', false);
    [nodes, trees] = cellfun(@(path) by_id(path, ids(:, 2), 'image', run), ...
                             paths, 'UniformOutput', false);
    [poses, infos, views] = trees{:};
    bad = find(poses.kinds(nodes{1}) ~= '[' | infos.kinds(nodes{2}) ~= '[' | ...
               poses.counts(nodes{1}) ~= infos.counts(nodes{2}), 1);
    if ~isempty(bad)
        error('twinbench:bop:truth', '%s and %s need equally long lists for image %d.', ...
              paths{1}, twinbench.formats.files.file_name(paths{2}), ids(bad, 2));
    end
    [records, image] = poses.children(nodes{1});
    pose = [finite_numbers(poses, records, 'cam_R_m2c', paths{1}, 9), ...
            finite_numbers(poses, records, 'cam_t_m2c', paths{1}, 3)];
    cameras = [finite_numbers(views, nodes{3}, 'cam_K', paths{3}, 9), ones(size(nodes{3}))];
    if needs_depth
        cameras(:, 10) = finite_numbers(views, nodes{3}, 'depth_scale', paths{3});
    end
    bad = find(~twinbench.kit.surface.are_cameras(cameras(:, 1:9)) | cameras(:, 10) <= 0, 1);
    if ~isempty(bad)
        error('twinbench:bop:truth', ...
              ['%s, image %d: cam_K must be written by rows, with focal lengths, and end in ', ...
               '0, 0, 1; depth_scale must be above 0.'], paths{3}, ids(bad, 2));
    end
    objects = whole_numbers(poses, records, 'obj_id', paths{1});
    visibility = finite_numbers(infos, infos.children(nodes{2}), 'visib_fract', paths{2});
    instances = [ids(image, :), objects, visibility, pose(:, [1:3, 10, 4:6, 11, 7:9, 12])];
end

function kept = valid_instances(target, visibility, targets, run)
    % The instances that count, by target and in file order. They are each target's inst_count most
    % visible ones, or all that reach visib_gt_min.
    [~, kept] = sortrows([target, -visibility]);
    kept = kept(target(kept, 1) > 0, 1);
    if run.options.visib_gt_min >= 0
        kept = kept(visibility(kept, 1) >= run.options.visib_gt_min, 1);
    else
        owner = target(kept, 1);
        kept = kept(twinbench.core.groups.place_in_run(owner) <= targets.inst_count(owner, 1), 1);
        short = twinbench.core.groups.sum_by(owner, 1, numel(targets.image)) < targets.inst_count;
        run.note('few-instances', short, twinbench.scorers.bop.estimates.row_names(targets.ids));
    end
    [~, order] = sortrows([target(kept, 1), kept]);
    kept = kept(order, 1);
end

function declared = declared_symmetries(tree, infos, ids, path)
    % A cell column with each object's. A row that cannot be read is NaN, and is then refused.
    [matrices, matrix_of] = listed_under(tree, infos, 'symmetries_discrete');
    [turns, turn_of] = listed_under(tree, infos, 'symmetries_continuous');
    [discrete, is_flat] = tree.matrices(matrices, 16);
    discrete(~is_flat, :) = tree.matrices(matrices(~is_flat), [4, 4]);
    continuous = struct('axis', num2cell(tree.matrices(tree.member(turns, 'axis'), 3), 2), ...
                        'offset', num2cell(tree.matrices(tree.member(turns, 'offset'), 3), 2));
    declared = cell(numel(ids), 1);
    for k = 1:numel(ids)
        info.symmetries_discrete = discrete(matrix_of == k, :);
        info.symmetries_continuous = continuous(turn_of == k);
        declared{k} = twinbench.kit.symmetries.as_declared(info, sprintf('%s, object %d', path, ids(k)));
    end
end

function [nodes, owner] = listed_under(tree, infos, key)
    % A value that is not a list gives one absent node, which is then refused.
    lists = tree.member(infos, key);
    is_list = tree.kinds(lists) == '[';
    [nodes, owner] = tree.children(lists .* is_list);
    owner = [owner; twinbench.core.groups.where(lists > 0 & ~is_list)];
    nodes(end + 1:numel(owner), 1) = 0;
end

function model = read_mesh(folder, id, run)
    path = twinbench.scorers.bop.datasets.file_in(folder, sprintf('obj_%06d.ply', id));
    model = twinbench.formats.models.read_model(path, run);
    most = twinbench.core.catalog.limit('model_points', 'bop');
    if size(model.points, 1) > most
        error('twinbench:limit:points', '%s has over %d points, which is the limit.', path, most);
    elseif ismember('vsd', run.options.errors) && isempty(model.faces)
        error('twinbench:pose:model', ...
              '%s has no faces, so VSD cannot draw it. Leave vsd out of the option errors.', path);
    end
end

function [nodes, tree, listed] = by_id(path, ids, what, run)
    % The values for IDS in a JSON object whose keys are ids, and all of its ids.
    tree = twinbench.formats.JsonTree(path, run);
    [nodes, ~, keys] = tree.members(1);
    is_id = cellfun(@(key) any(numel(key) == 1:15) && all(key >= '0' & key <= '9'), keys);
    nodes = nodes(is_id, 1);
    [listed, last] = unique(str2double(keys(is_id, 1)), 'last');
    [found, place] = ismember(ids, listed);
    if ~all(found)
        error('twinbench:bop:truth', '%s has nothing under %s %d, which a target names.', ...
              path, what, ids(find(~found, 1)));
    end
    nodes = nodes(last(place), 1);
end

function values = finite_numbers(tree, records, key, path, count)
    % Each record's finite number under KEY, or its list of COUNT of them.
    nodes = tree.member(records, key);
    if nargin < 5
        values = tree.numbers(nodes);
        wanted = 'a finite number';
    else
        values = tree.matrices(nodes, count);
        wanted = sprintf('a list of %d finite numbers', count);
    end
    if ~all(abs(values(:)) <= 1e70)
        error('twinbench:bop:truth', '%s: every entry needs %s, as %s.', path, key, wanted);
    end
end

function values = whole_numbers(tree, records, key, path)
    % Each record's id or count under KEY, which may be written as "12" or 12.0.
    nodes = tree.member(records, key);
    values = tree.numbers(nodes);
    is_text = tree.kinds(nodes) == '"';
    if any(is_text)
        % STR2DOUBLE would drop a comma.
        values(is_text) = str2double(strrep(tree.texts(nodes(is_text)), ',', '?'));
    end
    if ~isreal(values) || ~all(values >= 0 & values <= 999999999 & values == floor(values))
        error('twinbench:bop:truth', '%s: every entry needs %s, as a whole number from 0.', ...
              path, key);
    end
end
