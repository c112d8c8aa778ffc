classdef datasets
    %DATASETS Which data set a result is for, where its files lie, and its depth images.

    methods (Static)

        function dataset = dataset_of(name, options)
            %DATASET_OF Settle the data set from the options and a result's NAME, which may be empty.
            %   For one outside the toolkit's table, objects is empty and width may be.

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

            dataset = struct('name', words{1}, 'split_type', [], 'objects', [], 'adi', [], 'width', [], ...
                             'delta', 15, 'video', false, 'wide_type', [], 'wide_width', []);
            entry = twinbench.core.catalog.entry('bop');
            for row = twinbench.core.values.as_cells(entry.data.datasets)
                if strcmpi(row{1}.name, words{1})
                    for field = fieldnames(row{1})'
                        dataset.(field{1}) = row{1}.(field{1});
                    end
                end
            end
            dataset.split = first_given(options.split, words{2});
            dataset.split_type = first_given(options.split_type, words{3:end}, dataset.split_type);
            if strcmp(dataset.split_type, dataset.wide_type)
                dataset.width = dataset.wide_width;
            end
            dataset.width = first_given(options.im_width, dataset.width);
            dataset.delta = first_given(options.vsd_delta, dataset.delta);
            dataset.folder = dataset.split;
            if ~isempty(dataset.split_type)
                dataset.folder = [dataset.split, '_', dataset.split_type];
            end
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

        function values = read_depth(path)
            %READ_DEPTH The stored values. Eight bits would give a wrong score without any other sign.

            values = twinbench.formats.images.read_image(path);
            if ~ismatrix(values) || islogical(values) || isa(values, 'uint8')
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

function value = first_given(varargin)
    value = varargin{min([find(~cellfun('isempty', varargin), 1), nargin])};
end
