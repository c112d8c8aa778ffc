function objects = read_objects(root, dataset, ids, options, run)
    %READ_OBJECTS The diameters, symmetries and models of the objects with these sorted IDS.
    %   OBJECTS has a row for each, and listed, which counts the data set's objects.

    folder = fullfile(root, 'models_eval');
    path = twinbench.pose.bop.file_in(folder, 'models_info.json');
    [infos, tree, described] = twinbench.pose.bop.by_id(path, ids, 'object', run);
    objects.id = ids;
    objects.diameter = twinbench.pose.bop.numbers(tree, infos, 'diameter', path);
    if ~all(objects.diameter > 0)
        error('twinbench:bop:truth', '%s: every diameter must be above 0.', path);
    end

    [matrices, matrix_of] = listed_under(tree, infos, 'symmetries_discrete');
    [turns, turn_of] = listed_under(tree, infos, 'symmetries_continuous');
    [discrete, is_flat] = tree.matrices(matrices, 16);
    discrete(~is_flat, :) = tree.matrices(matrices(~is_flat), [4, 4]);
    continuous = [tree.matrices(tree.member(turns, 'axis'), 3), ...
                  tree.matrices(tree.member(turns, 'offset'), 3)];
    for k = 1:numel(ids)
        declared = {discrete(matrix_of == k, :), continuous(turn_of == k, :)};
        objects.declared(k, :) = declared;
        source = sprintf('%s, object %d', path, ids(k));
        objects.symmetries{k, 1} = ...
            twinbench.kit.symmetries.symmetry_set(declared{:}, options.max_sym_disc_step, source);
    end
    objects.model = arrayfun(@(id) read_mesh(folder, id, options, run), ids, ...
                             'UniformOutput', false);

    % A model's box is between one and 1.8 diameters across; this far out, the units differ.
    scale_slack = 5;
    across = cellfun(@(model) max(max(model.points, [], 1) - min(model.points, [], 1)), ...
                     objects.model) ./ objects.diameter;
    odd = across > scale_slack | across < 1 / scale_slack;
    run.note('model-scale', nnz(odd), 'object', ids(find(odd, 1)));
    objects.by_adi = ismember((1:numel(ids))', [matrix_of; turn_of]);
    if ~isempty(dataset.objects)
        objects.by_adi = ismember(ids, dataset.adi);
        described = dataset.objects;
    end
    objects.listed = numel(unique([ids; described(:)]));
end

function [nodes, owner] = listed_under(tree, infos, key)
    % A value that is not a list gives one absent node, which is then refused.
    lists = tree.member(infos, key);
    is_list = tree.kinds(lists) == '[';
    [nodes, owner] = tree.children(lists .* is_list);
    owner = [owner; twinbench.core.groups.where(lists > 0 & ~is_list)];
    nodes(end + 1:numel(owner), 1) = 0;
end

function model = read_mesh(folder, id, options, run)
    path = twinbench.pose.bop.file_in(folder, sprintf('obj_%06d.ply', id));
    model = twinbench.formats.models.read_model(path, run);
    most = twinbench.core.catalog.limit('model_points', 'bop');
    if size(model.points, 1) > most
        error('twinbench:limit:points', '%s has over %d points, which is the limit.', path, most);
    elseif ismember('vsd', options.errors) && isempty(model.faces)
        error('twinbench:pose:model', ...
              '%s has no faces, so VSD cannot draw it. Leave vsd out of the option errors.', path);
    end
end
