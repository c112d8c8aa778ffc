function [data, options] = read(pred, gt, options, run)
    %READ Read a result and its data set, and measure the pairs that either protocol needs.
    %   Measuring belongs here: it reads depth images, and every set of switches shares it.

    names = {'vsd', 'mssd', 'mspd', 'ad', 'add', 'adi', 'proj', 're', 'te', 'rete'};
    if ~isempty(options.scores_dir) && ~all(ismember(names(1:3), options.errors))
        error('twinbench:options:value', ...
              'The option scores_dir needs vsd, mssd and mspd among the errors.');
    end
    found = twinbench.pose.bop.read_estimates(pred, run);
    data.name = twinbench.pose.bop.result_name(pred);
    if ~(isstruct(gt) && isfield(gt, 'scenes'))
        gt = twinbench.pose.bop.read_truth(gt, options, run, data.name);
    end
    target = twinbench.core.groups.find_rows(found.ids, gt.targets.ids);
    twinbench.pose.bop.note_poses(found, gt.dataset.objects, run);
    data.truth = gt;
    data.answered = twinbench.pose.bop.note_coverage(found, target, gt.targets, run);
    data.pairs = twinbench.pose.bop.pair_up(found, target, gt.targets, gt.scenes, options.n_top);
    twinbench.pose.bop.note_mixups(data.pairs, gt.targets, run);
    data.score = found.score(data.pairs.estimate, 1);
    data.errors = twinbench.pose.bop.measure(gt, data.pairs, options);
    data.time_per_image = twinbench.pose.bop.time_per_image(found, run);
    if isempty(data.name)
        data.name = ['results_', gt.dataset.name, '-', gt.dataset.split];
    end
    options.dataset = gt.dataset.name;
    options.split = gt.dataset.split;
    options.split_type = gt.dataset.split_type;
    options.errors = names(ismember(names, options.errors));
end
