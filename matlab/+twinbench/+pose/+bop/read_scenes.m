function scenes = read_scenes(root, dataset, targets, options, run)
    %READ_SCENES Read the scenes that the targets name, and keep the instances that count.
    %   SCENES has the target, pose and visibility of each valid instance, by target and in file
    %   order; and the camera and depth_scale of each image.

    needs_depth = ismember('vsd', options.errors);
    runs = twinbench.core.groups.runs_of(targets.image_ids(:, 1));
    [instances, cameras] = deal(cell(size(runs)));
    for k = 1:numel(runs)
        ids = targets.image_ids(runs{k}, :);
        folder = twinbench.pose.bop.scene_folder(root, dataset, ids(1));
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

    [~, kept] = sortrows([target, -visibility]);
    kept = kept(target(kept, 1) > 0, 1);
    if options.visib_gt_min >= 0
        kept = kept(visibility(kept, 1) >= options.visib_gt_min, 1);
    else
        owner = target(kept, 1);
        kept = kept(twinbench.core.groups.place_in_run(owner) <= targets.inst_count(owner, 1), 1);
        short = twinbench.core.groups.sum_by(owner, 1, numel(targets.image)) < targets.inst_count;
        [~, first] = max(short);
        run.note('few-instances', nnz(short), ...
                 'target', twinbench.pose.bop.place(targets.ids(first, :)));
    end
    [~, order] = sortrows([target(kept, 1), kept]);
    kept = kept(order, 1);
    scenes = struct('target', target(kept, 1), 'pose', instances(kept, 5:16), ...
                    'visibility', visibility(kept, 1), 'camera', cameras(:, 1:9), ...
                    'depth_scale', cameras(:, 10));
end

function [instances, cameras] = read_scene(folder, ids, needs_depth, run)
    % INSTANCES has rows of three ids, a visibility and a pose; CAMERAS of K and a depth scale.
    numbers = @twinbench.pose.bop.numbers;
    paths = cellfun(@(name) twinbench.pose.bop.file_in(folder, ['scene_', name, '.json']), ...
                    {'gt', 'gt_info', 'camera'}, 'UniformOutput', false);
    [nodes, trees] = cellfun(@(path) twinbench.pose.bop.by_id(path, ids(:, 2), 'image', run), ...
                             paths, 'UniformOutput', false);
    [poses, infos, views] = trees{:};
    bad = find(poses.kinds(nodes{1}) ~= '[' | infos.kinds(nodes{2}) ~= '[' | ...
               poses.counts(nodes{1}) ~= infos.counts(nodes{2}), 1);
    if ~isempty(bad)
        error('twinbench:bop:truth', '%s and %s need equally long lists for image %d.', ...
              paths{1}, twinbench.formats.files.file_name(paths{2}), ids(bad, 2));
    end
    [records, image] = poses.children(nodes{1});
    pose = [numbers(poses, records, 'cam_R_m2c', paths{1}, 9), ...
            numbers(poses, records, 'cam_t_m2c', paths{1}, 3)];
    cameras = [numbers(views, nodes{3}, 'cam_K', paths{3}, 9), ones(size(nodes{3}))];
    if needs_depth
        cameras(:, 10) = numbers(views, nodes{3}, 'depth_scale', paths{3});
    end
    bad = find(~twinbench.kit.surface.are_cameras(cameras(:, 1:9)) | cameras(:, 10) <= 0, 1);
    if ~isempty(bad)
        error('twinbench:bop:truth', ...
              ['%s, image %d: cam_K must be written by rows, with focal lengths, and end in ', ...
               '0, 0, 1; depth_scale must be above 0.'], paths{3}, ids(bad, 2));
    end
    objects = twinbench.pose.bop.whole_numbers(poses, records, 'obj_id', paths{1});
    visibility = numbers(infos, infos.children(nodes{2}), 'visib_fract', paths{2});
    instances = [ids(image, :), objects, visibility, pose(:, [1:3, 10, 4:6, 11, 7:9, 12])];
end
