function targets = read_targets(root, options, run)
    %READ_TARGETS The list of targets, sorted by ids: scene, image and object.
    %   TARGETS also has their inst_count and image, which is a row of image_ids.

    if ~ischar(root) || ~isfolder(root)
        error('twinbench:file:missing', ...
              'The ground truth must be a BOP data set''s folder, which %s is not.', ...
              twinbench.core.values.describe(root));
    end
    path = options.targets_file;
    if isempty(path)
        path = twinbench.pose.bop.file_in(root, 'test_targets_bop19.json');
    end
    tree = twinbench.formats.JsonTree(path, run);
    if tree.kinds(1) ~= '[' || tree.counts(1) == 0
        error('twinbench:bop:truth', '%s must be a list of one or more targets.', path);
    end
    records = tree.children(1);
    listed = cellfun(@(key) twinbench.pose.bop.whole_numbers(tree, records, key, path), ...
                     {'scene_id', 'im_id', 'obj_id', 'inst_count'}, 'UniformOutput', false);
    listed = sortrows([listed{:}]);
    repeated = find(~twinbench.core.groups.opens_run(listed(:, 1), listed(:, 2), listed(:, 3)), 1);
    if ~isempty(repeated)
        error('twinbench:bop:truth', '%s lists %s twice. Keep one.', ...
              path, twinbench.pose.bop.place(listed(repeated, 1:3)));
    end
    opens = twinbench.core.groups.opens_run(listed(:, 1), listed(:, 2));
    targets = struct('ids', listed(:, 1:3), 'inst_count', listed(:, 4), 'image', cumsum(opens), ...
                     'image_ids', listed(opens, 1:2));
end
