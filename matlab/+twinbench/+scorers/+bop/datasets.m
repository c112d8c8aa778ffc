classdef datasets
    %DATASETS Which data set a result is for, where its files lie, and its depth images.

    methods (Static)

        function dataset = dataset_of(name, options)
            %DATASET_OF Settle the data set from the options and a result's NAME, which may be empty.
            %   DATASET has name, split, split_type, object_ids, adi_ids, width, delta, is_video and the
            %   folder of scenes. For one outside the toolkit's table, the ids are empty, and width may be.

            % The name is METHOD_DATASET-SPLIT[-SPLITTYPE][_anything].
            parts = [strsplit(name, '_', 'CollapseDelimiters', false), {''}];
            words = strsplit(parts{2}, '-', 'CollapseDelimiters', false);
            is_named = any(numel(words) == [2, 3]) && ~any(cellfun('isempty', words));
            if ~isempty(options.dataset) && ~(is_named && strcmpi(words{1}, options.dataset))
                words = {options.dataset, 'test'};
            elseif ~is_named
                error('twinbench:bop:name', ...
                      ['Cannot tell the data set%s. Give the option dataset, or name a result file ', ...
                       'METHOD_DATASET-SPLIT.csv, such as mine_lmo-test.csv.'], ...
                      repmat([' from the name ', name], 1, ~isempty(name)));
            end

            row = table_row(words{1});
            split_type = first_given(options.split_type, words{3:end}, row.split_type);
            width = row.width;
            if strcmp(split_type, row.wide_type)
                width = row.wide_width;
            end
            dataset = struct('name', row.name, 'split', first_given(options.split, words{2}), ...
                             'split_type', split_type, 'object_ids', row.objects, 'adi_ids', row.adi, ...
                             'width', first_given(options.im_width, width), ...
                             'delta', first_given(options.vsd_delta, row.delta), 'is_video', row.video);
            dataset.folder = dataset.split;
            if ~isempty(split_type)
                dataset.folder = [dataset.split, '_', split_type];
            end
        end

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

        function path = file_in(folder, name)
            %FILE_IN A file however it was saved, or else where it should be.
            path = twinbench.formats.files.find_file(folder, name);
            if isempty(path)
                path = fullfile(folder, name);
            end
        end

        function paths = find_depth(root, dataset, image_ids)
            %FIND_DEPTH The absolute path of each image's depth, as a cell column.
            % An Evaluator opens the files later, perhaps from another folder.
            root = twinbench.core.paths.absolute(root);
            paths = cell(size(image_ids, 1), 1);
            for k = 1:numel(paths)
                scene = twinbench.scorers.bop.datasets.scene_folder(root, dataset, image_ids(k, 1));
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
                % A PNG's 25th byte is its bit depth, and the next its colour type.
                file = fopen(path, 'r');
                head = fread(file, [1, 26], 'uint8');
                fclose(file);
                if numel(head) < 26 || ~isequal(head([2:4, 25:26]), [double('PNG'), 16, 0])
                    error('twinbench:bop:depth', ...
                          '%s is not a 16-bit grey image. Use the data set''s own depth images.', path);
                end
                error('twinbench:bop:depth', ...
                      ['%s has 16 bits, but IMREAD cut it to 8. Use an Octave whose GraphicsMagick ', ...
                       'has a quantum depth of 16, such as Debian''s.'], path);
            elseif ~isa(values, 'uint16') && ~all(isfinite(values(:)) & values(:) >= 0)
                error('twinbench:bop:depth', '%s has negative or non-finite depths. Unknown is 0.', path);
            end
        end

    end
end

function row = table_row(name)
    % What the toolkit's table says of a data set, with defaults for what it leaves out.
    row = struct('name', name, 'split_type', [], 'objects', [], 'adi', [], 'width', [], ...
                 'delta', 15, 'video', false, 'wide_type', [], 'wide_width', []);
    entry = twinbench.core.catalog.entry('bop');
    for listed = twinbench.core.values.as_cells(entry.data.datasets)
        if strcmpi(listed{1}.name, name)
            for field = fieldnames(listed{1})'
                row.(field{1}) = listed{1}.(field{1});
            end
        end
    end
end

function value = first_given(varargin)
    value = varargin{min([find(~cellfun('isempty', varargin), 1), nargin])};
end
