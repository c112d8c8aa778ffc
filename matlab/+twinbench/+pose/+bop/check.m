function [answered, total] = check(pred, gt, options, run)
    %CHECK Count the images with an estimate.
    %   No model or depth image is read, and the true poses may be absent.

    found = twinbench.pose.bop.read_estimates(pred, run);
    name = twinbench.pose.bop.result_name(pred);
    dataset = struct('objects', []);
    if ~isempty(name) || ~isempty(options.dataset) || ~isempty(gt)
        try
            dataset = twinbench.pose.bop.dataset_of(name, options);
        catch failure
            run.refuse_error(failure);
            gt = [];
        end
    end
    twinbench.pose.bop.time_per_image(found, run);
    twinbench.pose.bop.note_poses(found, dataset.objects, run);
    if isempty(gt)
        note_near_poses(found, run);
        answered = size(unique(found.ids(:, 1:2), 'rows'), 1);
        total = [];
        return
    end

    targets = twinbench.pose.bop.read_targets(gt, options, run.for_truth());
    target = twinbench.core.groups.find_rows(found.ids, targets.ids);
    data.answered = twinbench.pose.bop.note_coverage(found, target, targets, run);
    first = twinbench.pose.bop.scene_folder(gt, dataset, targets.ids(1));
    if isfolder(first) && isempty(twinbench.formats.files.find_file(first, 'scene_gt.json'))
        note_near_poses(found, run);
    else
        scenes = twinbench.pose.bop.read_scenes(gt, dataset, targets, options, run.for_truth());
        pairs = twinbench.pose.bop.pair_up(found, target, targets, scenes, 1);
        twinbench.pose.bop.note_mixups(pairs, targets, run);
    end
    data.truth.targets = targets;
    [answered, total] = twinbench.pose.bop.coverage(data);
end

function note_near_poses(found, run)
    % Without true poses, note the objects that lie too near to be in millimetres.
    nearest_millimetres = 10;
    if ~isempty(found.score)
        distance = twinbench.kit.pose_mixups.distances(found.pose);
        [~, ~, object] = unique(found.ids(:, 3));
        is_near = distance > 0 & distance < nearest_millimetres;
        is_near = twinbench.kit.pose_mixups.mostly(is_near, distance, object(:));
        twinbench.pose.bop.note_rows(run, 'metres', found.ids, is_near);
    end
end
