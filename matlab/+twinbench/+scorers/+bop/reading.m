classdef reading
    %READING Read a result and its data set, and measure the pairs that either protocol needs.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH All but the depth images, which are too many to hold. The options name the data set.
            %   TRUTH has the dataset, targets, scenes and objects, each target's object, and in depth the
            %   path of each image's depth.
            dataset = twinbench.scorers.bop.datasets.dataset_of('', run.options);
            labels = root_and_targets(dataset, gt, run);
            root = labels.root;
            first_scene = twinbench.scorers.bop.layout.scene_folder(root, dataset, labels.targets.ids(1));
            if dataset.is_fisheye && ...
               isempty(twinbench.formats.files.find_file(first_scene, 'scene_camera.json'))
                error('twinbench:bop:fisheye', ...
                      ['%s has fisheye cameras, which are not covered. Score it with the toolkit, or ', ...
                       'give a copy with pinhole cameras in scene_camera.json.'], dataset.name);
            end
            twinbench.scorers.bop.datasets.require_errors(dataset, run);
            truth.dataset = dataset;
            truth.targets = labels.targets;
            truth.scenes = twinbench.scorers.bop.truth.read_scenes(root, dataset, truth.targets, run);
            [object_ids, ~, object_of] = unique(truth.targets.ids(:, 3));
            truth.object = object_of(:);
            truth.depth = {};
            if any(strcmp('vsd', run.options.errors))
                truth.depth = twinbench.scorers.bop.layout.find_depth(root, dataset, truth.targets.image_ids);
            end
            truth.objects = twinbench.scorers.bop.truth.read_objects(root, dataset, object_ids, run);
        end

        function data = read(pred, run)
            %READ Measuring belongs here: it reads depth images, and every set of quirks shares it.
            %   DATA.answered marks the images with an estimate of a target. Except in a check,
            %   DATA.measured has the result's name and time_per_image, the truth, the pairs with their
            %   errors, and has_estimate for each target.
            if run.is_check
                data.answered = read_unmeasured(pred, run);
                return
            end
            errors = {'vsd', 'mssd', 'mspd', 'ad', 'add', 'adi', 'proj', 're', 'te', 'rete'};
            is_asked = ismember(errors, run.options.errors);
            if ~isempty(run.options.scores_dir) && ~all(is_asked(1:3))
                error('twinbench:options:value', ...
                      'The option scores_dir needs vsd, mssd and mspd among the errors.');
            end
            estimates = twinbench.scorers.bop.estimates.read_estimates(pred, run);
            name = twinbench.scorers.bop.estimates.result_name(pred);
            % The result's name says which truth to read.
            dataset = twinbench.scorers.bop.datasets.dataset_of(name, run.options);
            twinbench.scorers.bop.datasets.note_copy_mark(name, run);
            run.settle('dataset', dataset.name, 'split', dataset.split, 'split_type', dataset.split_type);
            run.settle('errors', errors(is_asked));
            truth = run.truth();

            twinbench.scorers.bop.identity.require_shared_image(estimates, truth.targets, dataset.name, run);
            target = twinbench.core.groups.find_rows(estimates.ids, truth.targets.ids);
            sound = twinbench.scorers.bop.estimates.sound_estimates(estimates);
            twinbench.scorers.bop.mixups.note_poses(sound, dataset.object_ids, run);
            has_estimate = note_coverage(estimates.ids, target, truth.targets, run);
            pairs = twinbench.scorers.bop.pairs.pair_up(estimates, target, truth.targets, truth.scenes, ...
                                                        run.options.n_top);
            twinbench.scorers.bop.mixups.note_mixups(estimates, pairs, truth.targets, truth.scenes, ...
                                                     truth.objects, run);
            if isempty(name)
                name = ['results_', dataset.name, '-', dataset.split];
            end
            measured = struct('name', name, 'truth', truth, 'pairs', pairs, 'has_estimate', has_estimate);
            measured.errors = twinbench.scorers.bop.pairs.measure(truth, pairs, run);
            measured.time_per_image = twinbench.scorers.bop.estimates.time_per_image(sound, run);
            data = struct('answered', answered_images(truth.targets, has_estimate), 'measured', measured);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The targets, valid poses, cameras and models. Depth images are left out.
            truth = data.measured.truth;
            [targets, scenes, objects] = deal(truth.targets, truth.scenes, truth.objects);
            by_object = cellfun(@(model, declared) {model.points, declared.discrete, declared.continuous}, ...
                                objects.model, objects.declared, 'UniformOutput', false);
            measures = [{scenes.pose, scenes.camera, objects.diameter}, by_object{:}];
            parts = [{targets.ids, targets.inst_count, scenes.target - 1}, ...
                     cellfun(@(values) values * 1e6, measures, 'UniformOutput', false)];
        end

    end
end

function answered = read_unmeasured(pred, run)
    % For a check, which needs no model, depth image or true pose. Mark the answered images.
    estimates = twinbench.scorers.bop.estimates.read_estimates(pred, run);
    name = twinbench.scorers.bop.estimates.result_name(pred);
    [dataset, object_ids] = deal([]);
    if ~isempty(name) || ~isempty(run.options.dataset) || run.has_labels()
        try
            dataset = twinbench.scorers.bop.datasets.dataset_of(name, run.options);
            object_ids = dataset.object_ids;
            twinbench.scorers.bop.datasets.note_copy_mark(name, run);
        catch failure
            run.refuse_error(failure);
            run.drop_labels();
        end
    end
    sound = twinbench.scorers.bop.estimates.sound_estimates(estimates);
    twinbench.scorers.bop.estimates.time_per_image(sound, run);
    twinbench.scorers.bop.mixups.note_poses(sound, object_ids, run);
    labels = run.truth(@(gt, reader) root_and_targets(dataset, gt, reader));
    if isempty(labels)
        twinbench.scorers.bop.mixups.note_near_poses(estimates, run);
        answered = true(size(unique(estimates.ids(:, 1:2), 'rows'), 1), 1);
        return
    end

    [root, targets] = deal(labels.root, labels.targets);
    twinbench.scorers.bop.identity.require_shared_image(estimates, targets, dataset.name, run);
    target = twinbench.core.groups.find_rows(estimates.ids, targets.ids);
    has_estimate = note_coverage(estimates.ids, target, targets, run);
    first_scene = twinbench.scorers.bop.layout.scene_folder(root, dataset, targets.ids(1));
    poses_are_withheld = isfolder(first_scene) && ...
        ~twinbench.scorers.bop.layout.has_poses(first_scene, dataset);
    if poses_are_withheld
        twinbench.scorers.bop.mixups.note_near_poses(estimates, run);
    else
        scenes = twinbench.scorers.bop.truth.read_scenes(root, dataset, targets, run.for_truth());
        pairs = twinbench.scorers.bop.pairs.pair_up(estimates, target, targets, scenes, 1);
        objects = twinbench.scorers.bop.mixups.objects_at_hand(root, dataset, targets, run);
        twinbench.scorers.bop.mixups.note_mixups(estimates, pairs, targets, scenes, objects, run);
    end
    answered = answered_images(targets, has_estimate);
end

function labels = root_and_targets(dataset, gt, run)
    labels.root = twinbench.scorers.bop.layout.root_of(gt);
    twinbench.scorers.bop.identity.require_own_folder(labels.root, dataset);
    labels.targets = twinbench.scorers.bop.truth.read_targets(labels.root, dataset, run);
end

function has_estimate = note_coverage(ids, target, targets, run)
    % Note what has no estimate and what does not count; mark the targets with an estimate.
    row_names = @twinbench.scorers.bop.estimates.row_names;
    counts = twinbench.core.groups.sum_by(target(target > 0), 1, numel(targets.image));
    has_estimate = counts > 0;
    run.note('missing-targets', ~has_estimate, row_names(targets.ids), 'total', numel(has_estimate));
    scenes = unique(targets.ids(:, 1));
    is_missing = ~ismember(scenes, targets.ids(has_estimate, 1));
    run.note('missing-scenes', is_missing, row_names(scenes), 'total', numel(scenes));
    run.note('ignored-rows', target == 0, row_names(ids), 'total', numel(target));
    kept = {targets.inst_count, Inf, run.options.n_top};
    surplus = max(counts - kept{2 + sign(run.options.n_top)}, 0);
    if any(surplus)
        name_of = row_names(targets.ids);
        run.note('surplus-estimates', sum(surplus), 'first', name_of(find(surplus, 1)), ...
                 'total', numel(target));
    end
end

function answered = answered_images(targets, has_estimate)
    answered = false(size(targets.image_ids, 1), 1);
    answered(targets.image(has_estimate)) = true;
end
