function truth = read_truth(gt, options, run, name)
    %READ_TRUTH All of the ground truth but the depth images' pixels, which are too many to hold.
    %   The options say which data set it is, or else a result's NAME.

    if nargin < 4
        name = '';
    end
    dataset = twinbench.pose.bop.dataset_of(name, options);
    if ismember('mspd', options.errors) && isempty(dataset.width)
        error('twinbench:bop:width', ...
              ['MSPD needs the image width, and %s is not a known data set. ', ...
               'Give the option im_width.'], dataset.name);
    end
    run.note('fixed-tables', isempty(dataset.objects), 'dataset', dataset.name);
    truth.dataset = dataset;
    truth.targets = twinbench.pose.bop.read_targets(gt, options, run);
    truth.scenes = twinbench.pose.bop.read_scenes(gt, dataset, truth.targets, options, run);
    [ids, ~, object] = unique(truth.targets.ids(:, 3));
    truth.object = object(:);
    truth.depth = {};
    if ismember('vsd', options.errors)
        truth.depth = cellfun(@(row) find_depth(gt, dataset, row), ...
                              num2cell(truth.targets.image_ids, 2), 'UniformOutput', false);
    end
    truth.objects = twinbench.pose.bop.read_objects(gt, dataset, ids, options, run);
end

function path = find_depth(root, dataset, ids)
    folder = fullfile(twinbench.pose.bop.scene_folder(root, dataset, ids(1)), 'depth');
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
