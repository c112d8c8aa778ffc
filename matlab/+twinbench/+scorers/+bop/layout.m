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

        function ids = scene_ids(root, dataset)
            %SCENE_IDS The sorted ids of the split's scene folders.
            require_split(root, dataset);
            folder = fullfile(root, dataset.folder);
            names = twinbench.core.paths.list_folder(folder);
            is_scene = cellfun(@(name) is_id(name) && isfolder(fullfile(folder, name)), names);
            ids = unique(cellfun(@str2double, names(logical(is_scene))));
        end

        function path = targets_file(root, dataset, run)
            %TARGETS_FILE The list of targets, or '' if it is to be derived.
            path = run.options.targets_file;
            is_detection = twinbench.scorers.bop.tasks.is_detection(run);
            names = {'test_targets_bop19.json', 'test_targets_bop24.json'};
            name = names{1 + is_detection};
            if ~isempty(path)
                return
            elseif run.options.derive
                path = twinbench.formats.files.find_file(root, name);
                return
            elseif isfolder(fullfile(root, dataset.name))
                advice = sprintf('Give the data set''s own folder, %s, as the ground truth.', ...
                                 fullfile(root, dataset.name));
            elseif is_detection
                advice = ['It lists the images to score, as [{"scene_id": 1, "im_id": 0}]. Give such a ', ...
                          'list, or test_targets_bop19.json, as the option targets_file.', or_derive()];
            elseif has_file(root, 'test_targets_bop24.json')
                advice = ['test_targets_bop24.json is for detection: set the option task to that, or ', ...
                          'give a list for localisation as the option targets_file.', or_derive()];
            else
                advice = ['It lists the targets, and comes in a BOP data set''s base archive: unpack ', ...
                          'that here, or give the option targets_file. For your own data, write a list ', ...
                          'such as [{"scene_id": 1, "im_id": 0, "obj_id": 1, "inst_count": 1}], with ', ...
                          'an entry for each object in each image.', or_derive()];
            end
            path = required(root, name, advice);
        end

        function answer = has_poses(folder, dataset)
            %HAS_POSES Tell whether a scene's FOLDER has true poses.
            answer = has_file(folder, ['scene_gt', dataset.suffix, '.json']) || ...
                has_file(folder, 'scene_gt.json');
        end

        function paths = scene_files(root, dataset, scene, run)
            %SCENE_FILES A scene's files of true poses, of visibility and of cameras, as a cell row.
            %   The second is '' if the visibility is to be derived.
            folder = twinbench.scorers.bop.layout.scene_folder(root, dataset, scene);
            require_split(root, dataset);
            if ~isfolder(folder)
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
                              'each instance of each image.', or_derive()];
            advice.camera = ['It holds each image''s camera matrix, cam_K. Unpack the whole split, or ', ...
                             'for your own data write {"0": {"cam_K": [fx, 0, cx, 0, fy, cy, 0, 0, 1]}} ', ...
                             'with every image.'];
            paths = {required(folder, ['scene_gt', suffix, '.json'], advice.gt), ...
                     derivable(folder, ['scene_gt_info', suffix, '.json'], advice.gt_info, run), ...
                     required(folder, ['scene_camera', suffix, '.json'], advice.camera)};
        end

        function folder = models_folder(root, run)
            %MODELS_FOLDER The folder models_eval, or models where it may stand in for that.
            folder = fullfile(root, 'models_eval');
            if run.options.derive && ~isfolder(folder)
                folder = fullfile(root, 'models');
            end
        end

        function path = info_file(root, run)
            %INFO_FILE The file models_info.json, or '' if it is to be derived.
            advice = ['The folder models_eval comes in a BOP data set''s archive of models. For your ', ...
                      'own data, it needs each object''s mesh, named like obj_000001.ply, and its ', ...
                      'diameter in models_info.json, both in millimetres.', or_derive()];
            folder = twinbench.scorers.bop.layout.models_folder(root, run);
            path = derivable(folder, 'models_info.json', advice, run);
        end

        function path = mesh_file(root, object_id, run)
            %MESH_FILE An object's mesh.
            advice = ['Each object needs its mesh, in millimetres. They come in a BOP data set''s ', ...
                      'archive of models, in the folder models_eval.'];
            folder = twinbench.scorers.bop.layout.models_folder(root, run);
            path = required(folder, sprintf('obj_%06d.ply', object_id), advice);
        end

        function ids = mesh_ids(root, run)
            %MESH_IDS The sorted ids of the objects that have a mesh, as a column.
            folder = twinbench.scorers.bop.layout.models_folder(root, run);
            [~, names] = twinbench.formats.folders.list_files(folder, '.ply', 0);
            names = twinbench.formats.folders.without_ending(names, '.ply');
            names = names(logical(cellfun(@(name) strncmp(name, 'obj_', 4) && is_id(name(5:end)), names)));
            ids = reshape(unique(cellfun(@(name) str2double(name(5:end)), names)), [], 1);
        end

        function path = depth_file(root, dataset, scene, image)
            %DEPTH_FILE An image's depth, or '' if it has none.
            folder = fullfile(twinbench.scorers.bop.layout.scene_folder(root, dataset, scene), 'depth');
            path = twinbench.formats.files.find_file(folder, sprintf('%06d.png', image));
            if isempty(path)
                path = twinbench.formats.files.find_file(folder, sprintf('%06d.tif', image));
            end
        end

        function path = picture_file(root, dataset, scene, image)
            %PICTURE_FILE An image's colour or grey picture, or '' if it has none.
            folder = twinbench.scorers.bop.layout.scene_folder(root, dataset, scene);
            for kind = {['rgb', dataset.suffix], ['gray', dataset.suffix], 'rgb', 'gray'}
                for ending = {'png', 'jpg', 'tif'}
                    path = twinbench.formats.files.find_file(fullfile(folder, kind{1}), ...
                                                             sprintf('%06d.%s', image, ending{1}));
                    if ~isempty(path)
                        return
                    end
                end
            end
        end

        function paths = find_depth(root, dataset, image_ids)
            %FIND_DEPTH The absolute path of each image's depth, as a cell column.
            % An Evaluator opens the files later, perhaps from another folder.
            root = twinbench.core.paths.absolute(root);
            paths = cell(size(image_ids, 1), 1);
            for k = 1:numel(paths)
                [scene, image] = deal(image_ids(k, 1), image_ids(k, 2));
                paths{k} = twinbench.scorers.bop.layout.depth_file(root, dataset, scene, image);
                if isempty(paths{k})
                    folder = twinbench.scorers.bop.layout.scene_folder(root, dataset, scene);
                    error('twinbench:file:missing', ...
                          ['There is no file %s, which VSD needs. Without depth images, set the option ', ...
                           'errors to mssd,mspd.'], fullfile(folder, 'depth', sprintf('%06d.png', image)));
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

function text = or_derive()
    text = ' Or set the option derive, to have it worked out from the poses and meshes.';
end

function answer = is_id(name)
    answer = any(numel(name) == 1:9) && all(name >= '0' & name <= '9');
end

function require_split(root, dataset)
    if ~isfolder(fullfile(root, dataset.folder))
        error('twinbench:file:missing', ...
              ['There is no folder %s. The result file''s name gives the split and its type, as ', ...
               'METHOD_DATASET-SPLIT[-SPLITTYPE].csv, unless the options split and split_type do. ', ...
               'Correct the name or the options, or unpack that split here.'], ...
              fullfile(root, dataset.folder));
    end
end

function path = derivable(folder, name, advice, run)
    if run.options.derive
        path = twinbench.formats.files.find_file(folder, name);
    else
        path = required(folder, name, advice);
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
