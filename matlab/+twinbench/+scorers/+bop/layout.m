classdef layout
    %LAYOUT Where a data set's files lie, what to do about one that is missing, and its depth images.

    methods (Static)

        function root = root_of(gt)
            %ROOT_OF Check that the ground truth is a folder.
            if ~ischar(gt) || ~isfolder(gt)
                error('twinbench:file:missing', ...
                      'The ground truth must be a BOP data set''s folder, which %s is not.', ...
                      twinbench.core.values.describe(gt));
            end
            root = gt;
        end

        function folder = scene_folder(root, dataset, scene)
            %SCENE_FOLDER Where a scene's files are.
            folder = fullfile(root, dataset.folder, sprintf('%06d', scene));
        end

        function path = targets_file(root, dataset, run)
            %TARGETS_FILE The list of targets.
            path = run.options.targets_file;
            if ~isempty(path)
                return
            elseif isfolder(fullfile(root, dataset.name))
                advice = sprintf('Give the data set''s own folder, %s, as the ground truth.', ...
                                 fullfile(root, dataset.name));
            elseif has_file(root, 'test_targets_bop24.json')
                advice = ['test_targets_bop24.json is for the detection task, which is not covered. ', ...
                          'Give a list for localisation as the option targets_file.'];
            else
                advice = ['It lists the targets, and comes in a BOP data set''s base archive: unpack ', ...
                          'that here, or give the option targets_file. For your own data, write a list ', ...
                          'such as [{"scene_id": 1, "im_id": 0, "obj_id": 1, "inst_count": 1}], with ', ...
                          'an entry for each object in each image.'];
            end
            path = required(root, 'test_targets_bop19.json', advice);
        end

        function answer = has_poses(folder, dataset)
            %HAS_POSES Tell whether a scene's FOLDER has true poses.
            answer = has_file(folder, ['scene_gt', dataset.suffix, '.json']) || ...
                has_file(folder, 'scene_gt.json');
        end

        function paths = scene_files(root, dataset, scene, run)
            %SCENE_FILES A scene's files of true poses, of visibility and of cameras, as a cell row.
            folder = twinbench.scorers.bop.layout.scene_folder(root, dataset, scene);
            if ~isfolder(fullfile(root, dataset.folder))
                error('twinbench:file:missing', ...
                      ['There is no folder %s. The result file''s name gives the split and its type, as ', ...
                       'METHOD_DATASET-SPLIT[-SPLITTYPE].csv, unless the options split and split_type ', ...
                       'do. Correct the name or the options, or unpack that split here.'], ...
                      fullfile(root, dataset.folder));
            elseif ~isfolder(folder)
                error('twinbench:file:missing', ...
                      ['There is no folder %s, although a target names scene %d. Unpack the whole ', ...
                       'split, or give this split''s targets as the option targets_file.'], folder, scene);
            end
            suffix = dataset.suffix;
            if ~has_file(folder, ['scene_gt', suffix, '.json']) && has_file(folder, 'scene_gt.json')
                run.note('no-sensor-suffix', 1, 'first', scene, 'suffix', suffix);
                suffix = '';
            end
            advice.gt = ['It holds the true poses, which some data sets withhold for their test split. ', ...
                         'Then only the BOP server can score it: check the file, or score the val split.'];
            advice.gt_info = ['It holds each instance''s visibility, visib_fract, which decides the ', ...
                              'instances that count. For your own data, make it with the toolkit''s ', ...
                              'calc_gt_info.py, or write {"0": [{"visib_fract": 1}]} with an entry for ', ...
                              'each instance of each image.'];
            advice.camera = ['It holds each image''s camera matrix, cam_K. Unpack the whole split, or ', ...
                             'for your own data write {"0": {"cam_K": [fx, 0, cx, 0, fy, cy, 0, 0, 1]}} ', ...
                             'with every image.'];
            paths = cellfun(@(kind) required(folder, ['scene_', kind, suffix, '.json'], advice.(kind)), ...
                            fieldnames(advice)', 'UniformOutput', false);
        end

        function path = model_file(root, name)
            %MODEL_FILE A file of models_eval.
            advice = ['The folder models_eval comes in a BOP data set''s archive of models. For your ', ...
                      'own data, it needs each object''s mesh, named like obj_000001.ply, and its ', ...
                      'diameter in models_info.json, both in millimetres.'];
            path = required(fullfile(root, 'models_eval'), name, advice);
        end

        function paths = find_depth(root, dataset, image_ids)
            %FIND_DEPTH The absolute path of each image's depth, as a cell column.
            % An Evaluator opens the files later, perhaps from another folder.
            root = twinbench.core.paths.absolute(root);
            paths = cell(size(image_ids, 1), 1);
            for k = 1:numel(paths)
                scene = twinbench.scorers.bop.layout.scene_folder(root, dataset, image_ids(k, 1));
                [folder, stem] = deal(fullfile(scene, 'depth'), sprintf('%06d', image_ids(k, 2)));
                paths{k} = twinbench.formats.files.find_file(folder, [stem, '.png']);
                if isempty(paths{k})
                    paths{k} = twinbench.formats.files.find_file(folder, [stem, '.tif']);
                end
                if isempty(paths{k})
                    error('twinbench:file:missing', ...
                          ['There is no file %s, which VSD needs. Without depth images, set the option ', ...
                           'errors to mssd,mspd.'], fullfile(folder, [stem, '.png']));
                end
            end
        end

        function values = read_depth(path)
            %READ_DEPTH The stored values. Eight bits would give a wrong score without any other sign.
            values = twinbench.formats.images.read_image(path);
            if ~ismatrix(values) || islogical(values) || isa(values, 'uint8')
                error('twinbench:bop:depth', ...
                      '%s is not a 16-bit grey image. Use the data set''s own depth images.', path);
            elseif ~isa(values, 'uint16') && ~all(isfinite(values(:)) & values(:) >= 0)
                error('twinbench:bop:depth', '%s has negative or non-finite depths. Unknown is 0.', path);
            end
        end

    end
end

function answer = has_file(folder, name)
    answer = ~isempty(twinbench.formats.files.find_file(folder, name));
end

function path = required(folder, name, advice)
    % A file however it was saved.
    path = twinbench.formats.files.find_file(folder, name);
    if isempty(path)
        error('twinbench:file:missing', 'There is no file %s. %s', fullfile(folder, name), advice);
    end
end
