classdef reading
    %READING Read a result and its data set, and measure the pairs that either protocol needs.

    methods (Static)

        function truth = read_truth(gt, options, run, name)
            %READ_TRUTH All of the ground truth but the depth images' pixels, which are too many to hold.
            %   The options say which data set it is, or else a result's NAME.

            if nargin < 4
                name = '';
            end
            dataset = twinbench.scorers.bop.datasets.dataset_of(name, options);
            if ismember('mspd', options.errors) && isempty(dataset.width)
                error('twinbench:bop:width', ...
                      ['MSPD needs the image width, and %s is not a known data set. ', ...
                       'Give the option im_width.'], dataset.name);
            end
            run.note('fixed-tables', isempty(dataset.objects), 'dataset', dataset.name);
            truth.dataset = dataset;
            truth.targets = twinbench.scorers.bop.truth.read_targets(gt, options, run);
            truth.scenes = twinbench.scorers.bop.truth.read_scenes(gt, dataset, truth.targets, options, run);
            [ids, ~, object] = unique(truth.targets.ids(:, 3));
            truth.object = object(:);
            truth.depth = {};
            if ismember('vsd', options.errors)
                truth.depth = cellfun(@(row) find_depth(gt, dataset, row), ...
                                      num2cell(truth.targets.image_ids, 2), 'UniformOutput', false);
            end
            truth.objects = twinbench.scorers.bop.truth.read_objects(gt, dataset, ids, options, run);
        end

        function [data, options] = read(pred, gt, options, run)
            %READ Read a result and its data set, and measure the pairs that either protocol needs.
            %   Measuring belongs here: it reads depth images, and every set of switches shares it.

            names = {'vsd', 'mssd', 'mspd', 'ad', 'add', 'adi', 'proj', 're', 'te', 'rete'};
            if ~isempty(options.scores_dir) && ~all(ismember(names(1:3), options.errors))
                error('twinbench:options:value', ...
                      'The option scores_dir needs vsd, mssd and mspd among the errors.');
            end
            found = twinbench.scorers.bop.estimates.read_estimates(pred, run);
            data.name = twinbench.scorers.bop.estimates.result_name(pred);
            if ~(isstruct(gt) && isfield(gt, 'scenes'))
                gt = twinbench.scorers.bop.reading.read_truth(gt, options, run, data.name);
            end
            target = twinbench.core.groups.find_rows(found.ids, gt.targets.ids);
            twinbench.scorers.bop.mixups.note_poses(found, gt.dataset.objects, run);
            data.truth = gt;
            data.answered = twinbench.scorers.bop.mixups.note_coverage(found, target, gt.targets, run);
            data.pairs = twinbench.scorers.bop.pairs.pair_up(found, target, gt.targets, gt.scenes, options.n_top);
            twinbench.scorers.bop.mixups.note_mixups(data.pairs, gt.targets, run);
            data.score = found.score(data.pairs.estimate, 1);
            data.errors = twinbench.scorers.bop.pairs.measure(gt, data.pairs, options);
            data.time_per_image = twinbench.scorers.bop.estimates.time_per_image(found, run);
            if isempty(data.name)
                data.name = ['results_', gt.dataset.name, '-', gt.dataset.split];
            end
            options.dataset = gt.dataset.name;
            options.split = gt.dataset.split;
            options.split_type = gt.dataset.split_type;
            options.errors = names(ismember(names, options.errors));
        end

        function parts = fingerprint(data)
            %FINGERPRINT The targets, valid poses, cameras and models. Depth images are left out.

            [targets, scenes, objects] = deal(data.truth.targets, data.truth.scenes, data.truth.objects);
            points = cellfun(@(model) model.points, objects.model, 'UniformOutput', false);
            measures = [{scenes.pose, scenes.camera, objects.diameter}, ...
                        reshape([points, objects.declared]', 1, [])];
            parts = [{targets.ids, targets.inst_count, scenes.target - 1}, ...
                     cellfun(@(values) values * 1e6, measures, 'UniformOutput', false)];
        end

        function [answered, total] = check(pred, gt, options, run)
            %CHECK Count the images with an estimate.
            %   No model or depth image is read, and the true poses may be absent.

            found = twinbench.scorers.bop.estimates.read_estimates(pred, run);
            name = twinbench.scorers.bop.estimates.result_name(pred);
            dataset = struct('objects', []);
            if ~isempty(name) || ~isempty(options.dataset) || ~isempty(gt)
                try
                    dataset = twinbench.scorers.bop.datasets.dataset_of(name, options);
                catch failure
                    run.refuse_error(failure);
                    gt = [];
                end
            end
            twinbench.scorers.bop.estimates.time_per_image(found, run);
            twinbench.scorers.bop.mixups.note_poses(found, dataset.objects, run);
            if isempty(gt)
                note_near_poses(found, run);
                answered = size(unique(found.ids(:, 1:2), 'rows'), 1);
                total = [];
                return
            end

            targets = twinbench.scorers.bop.truth.read_targets(gt, options, run.for_truth());
            target = twinbench.core.groups.find_rows(found.ids, targets.ids);
            data.answered = twinbench.scorers.bop.mixups.note_coverage(found, target, targets, run);
            first = twinbench.scorers.bop.datasets.scene_folder(gt, dataset, targets.ids(1));
            if isfolder(first) && isempty(twinbench.formats.files.find_file(first, 'scene_gt.json'))
                note_near_poses(found, run);
            else
                scenes = twinbench.scorers.bop.truth.read_scenes(gt, dataset, targets, options, run.for_truth());
                pairs = twinbench.scorers.bop.pairs.pair_up(found, target, targets, scenes, 1);
                twinbench.scorers.bop.mixups.note_mixups(pairs, targets, run);
            end
            data.truth.targets = targets;
            [answered, total] = coverage(data);
        end

    end
end

function path = find_depth(root, dataset, ids)
    folder = fullfile(twinbench.scorers.bop.datasets.scene_folder(root, dataset, ids(1)), 'depth');
    % An Evaluator opens the file later, perhaps from another folder.
    if isempty(regexp(folder, '^([/\\~]|[A-Za-z]:)', 'once'))
        folder = fullfile(pwd(), folder);
    end
    for extension = {'png', 'tif'}
        path = twinbench.formats.files.find_file(folder, sprintf('%06d.%s', ids(2), extension{1}));
        if ~isempty(path)
            return
        end
    end
    error('twinbench:file:missing', ...
          ['There is no file %s, which VSD needs. Without depth images, set the option ', ...
           'errors to mssd,mspd.'], fullfile(folder, sprintf('%06d.png', ids(2))));
end

function note_near_poses(found, run)
    % Without true poses, note the objects that lie too near to be in millimetres.
    nearest_millimetres = 10;
    if ~isempty(found.score)
        distance = twinbench.kit.pose_mixups.distances(found.pose);
        [~, ~, object] = unique(found.ids(:, 3));
        is_near = distance > 0 & distance < nearest_millimetres;
        is_near = twinbench.kit.pose_mixups.mostly(is_near, distance, object(:));
        twinbench.scorers.bop.mixups.note_rows(run, 'metres', found.ids, is_near);
    end
end

function [answered, total] = coverage(data)
    % How many images have an estimate of a target, and how many have a target.

    answered = numel(unique(data.truth.targets.image(data.answered)));
    total = size(data.truth.targets.image_ids, 1);
end
