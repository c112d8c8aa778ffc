classdef reading
    %READING Read a result and its data set, and measure the pairs that either protocol needs.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH All but the depth images, which are too many to hold. The options name the data set.
            %   TRUTH has the root, dataset, targets, scenes and objects, each target's object, and in
            %   depth the path of each image's depth.
            twinbench.scorers.bop.tasks.settle_options(run);
            dataset = twinbench.scorers.bop.datasets.dataset_of('', run.options);
            labels = root_and_listed(dataset, gt, run);
            [root, listed] = deal(labels.root, labels.listed);
            first_scene = twinbench.scorers.bop.layout.scene_folder(root, dataset, listed.image_ids(1));
            if dataset.is_fisheye && ...
               isempty(twinbench.formats.files.find_file(first_scene, 'scene_camera.json'))
                error('twinbench:bop:fisheye', ...
                      ['%s has fisheye cameras, which are not covered. Score it with the toolkit, or ', ...
                       'give a copy with pinhole cameras in scene_camera.json.'], dataset.name);
            end
            twinbench.scorers.bop.datasets.require_errors(dataset, run);
            truth.root = twinbench.core.paths.absolute(root);
            truth.dataset = dataset;
            [targets, truth.scenes] = twinbench.scorers.bop.selection.select(root, dataset, listed, run);
            truth.targets = targets;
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
            %   DATA.answered marks the images with an estimate that can count. Except in a check,
            %   DATA.measured has the result's name and time_per_image, the truth, the pairs with their
            %   errors, has_estimate for each target, and in detection the claims.
            twinbench.scorers.bop.tasks.settle_options(run);
            if run.is_check
                data.answered = read_unmeasured(pred, run);
                return
            end
            twinbench.scorers.bop.tasks.require_summary_errors(run);
            estimates = twinbench.scorers.bop.estimates.read_estimates(pred, run);
            name = twinbench.scorers.bop.estimates.result_name(pred);
            % The result's name says which truth to read.
            dataset = twinbench.scorers.bop.datasets.dataset_of(name, run.options);
            twinbench.scorers.bop.datasets.note_copy_mark(name, run);
            run.settle('dataset', dataset.name, 'split', dataset.split, 'split_type', dataset.split_type);
            truth = run.truth();

            twinbench.scorers.bop.identity.require_shared_image(estimates, truth.targets, dataset.name, run);
            target = twinbench.core.groups.find_rows(estimates.ids, truth.targets.ids);
            sound = twinbench.core.groups.take(estimates, estimates.is_sound);
            twinbench.scorers.bop.mixups.note_poses(sound, dataset.object_ids, run);
            answered = note_coverage(estimates.ids, truth.targets, run);
            given = {estimates, target, truth.targets, truth.scenes};
            if twinbench.scorers.bop.tasks.is_detection(run)
                [ranks, timed] = capped(estimates, dataset, run);
                claims = twinbench.scorers.bop.claims.claims_of(estimates, ranks, truth, run);
                pairs = twinbench.scorers.bop.pairs.pair_up(given{:}, 0, ranks == 0);
            else
                [claims, timed] = deal([], sound);
                pairs = twinbench.scorers.bop.pairs.pair_up(given{:}, run.options.n_top);
            end
            twinbench.scorers.bop.mixups.note_mixups(estimates, pairs, truth.targets, truth.scenes, ...
                                                     truth.objects, run);
            if isempty(name)
                name = ['results_', dataset.name, '-', dataset.split];
            end
            measured = struct('name', name, 'truth', truth, 'pairs', pairs, 'claims', claims);
            measured.has_estimate = ismember((1:numel(truth.object))', target);
            measured.errors = twinbench.scorers.bop.pairs.measure(truth, pairs, run);
            measured.time_per_image = twinbench.scorers.bop.estimates.time_per_image(timed, run);
            data = struct('answered', answered, 'measured', measured);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The targets, valid poses, cameras and models. Depth images are left out.
            truth = data.measured.truth;
            [targets, scenes, objects] = deal(truth.targets, truth.scenes, truth.objects);
            by_object = cellfun(@(model, declared) {model.points, declared.discrete, declared.continuous}, ...
                                objects.model, objects.declared, 'UniformOutput', false);
            measures = [{scenes.pose, scenes.camera, objects.diameter}, by_object{:}];
            parts = {targets.ids, targets.inst_count, scenes.target - 1};
            if ~isempty(data.measured.claims)
                parts = [parts, {targets.image_ids, targets.image_rank - 1, double(scenes.is_counted)}];
            end
            parts = [parts, cellfun(@(values) values * 1e6, measures, 'UniformOutput', false)];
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
    sound = twinbench.core.groups.take(estimates, estimates.is_sound);
    timed = sound;
    if ~isempty(dataset) && twinbench.scorers.bop.tasks.is_detection(run)
        [~, timed] = capped(estimates, dataset, run);
    end
    twinbench.scorers.bop.estimates.time_per_image(timed, run);
    twinbench.scorers.bop.mixups.note_poses(sound, object_ids, run);
    labels = run.truth(@(gt, reader) root_and_listed(dataset, gt, reader));
    if isempty(labels)
        twinbench.scorers.bop.mixups.note_near_poses(estimates, run);
        answered = true(size(unique(estimates.ids(:, 1:2), 'rows'), 1), 1);
    else
        answered = check_against(estimates, dataset, labels.root, labels.listed, run);
    end
end

function answered = check_against(estimates, dataset, root, listed, run)
    twinbench.scorers.bop.identity.require_shared_image(estimates, listed, dataset.name, run);
    first_scene = twinbench.scorers.bop.layout.scene_folder(root, dataset, listed.image_ids(1));
    poses_are_withheld = isfolder(first_scene) && ...
        ~twinbench.scorers.bop.layout.has_poses(first_scene, dataset);
    if poses_are_withheld
        twinbench.scorers.bop.mixups.note_near_poses(estimates, run);
        answered = note_coverage(estimates.ids, listed, run);
        return
    end
    [targets, scenes] = twinbench.scorers.bop.selection.select(root, dataset, listed, run.for_truth());
    target = twinbench.core.groups.find_rows(estimates.ids, targets.ids);
    pairs = twinbench.scorers.bop.pairs.pair_up(estimates, target, targets, scenes, 1);
    objects = twinbench.scorers.bop.mixups.objects_at_hand(root, dataset, targets, run);
    twinbench.scorers.bop.mixups.note_mixups(estimates, pairs, targets, scenes, objects, run);
    answered = note_coverage(estimates.ids, targets, run);
end

function [ranks, timed] = capped(estimates, dataset, run)
    ranks = twinbench.scorers.bop.claims.capped_ranks(estimates, dataset.most_estimates, run);
    timed = twinbench.core.groups.take(estimates, twinbench.scorers.bop.claims.timed_rows(estimates, ranks));
end

function labels = root_and_listed(dataset, gt, run)
    labels.root = twinbench.scorers.bop.layout.root_of(gt);
    twinbench.scorers.bop.identity.require_own_folder(labels.root, dataset);
    labels.listed = twinbench.scorers.bop.selection.read_listed(labels.root, dataset, run);
end

function answered = note_coverage(ids, targets, run)
    % Note what has no estimate and what does not count; mark the answered images.
    row_names = @twinbench.scorers.bop.estimates.row_names;
    image_ids = targets.image_ids;
    answered = false(size(image_ids, 1), 1);
    if twinbench.scorers.bop.tasks.is_detection(run)
        image = twinbench.core.groups.find_rows(ids(:, 1:2), image_ids);
        answered(image(image > 0)) = true;
        run.note('missing-images', ~answered, row_names(image_ids), 'total', numel(answered));
        run.note('unlisted-images', image == 0, row_names(ids(:, 1:2)), 'total', numel(image));
    else
        answered(targets.image(note_targets(ids, targets, run))) = true;
    end
    scenes = unique(image_ids(:, 1));
    is_missing = ~ismember(scenes, image_ids(answered, 1));
    run.note('missing-scenes', is_missing, row_names(scenes), 'total', numel(scenes));
end

function has_estimate = note_targets(ids, targets, run)
    % Note localisation's missed targets and spare estimates; mark the targets with an estimate.
    row_names = @twinbench.scorers.bop.estimates.row_names;
    target = twinbench.core.groups.find_rows(ids, targets.ids);
    counts = twinbench.core.groups.sum_by(target(target > 0), 1, numel(targets.image));
    has_estimate = counts > 0;
    run.note('missing-targets', ~has_estimate, row_names(targets.ids), 'total', numel(has_estimate));
    run.note('ignored-rows', target == 0, row_names(ids), 'total', numel(target));
    kept = {targets.inst_count, Inf, run.options.n_top};
    surplus = max(counts - kept{2 + sign(run.options.n_top)}, 0);
    if any(surplus)
        name_of = row_names(targets.ids);
        run.note('surplus-estimates', sum(surplus), 'first', name_of(find(surplus, 1)), ...
                 'total', numel(target));
    end
end
