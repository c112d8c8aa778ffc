classdef datasets
    %DATASETS Which data set a result is for, and what the toolkit's table says of it.

    methods (Static)

        function dataset = dataset_of(name, options)
            %DATASET_OF Settle the data set from the options and a result's NAME, which may be empty.
            %   DATASET has name, split, split_type, object_ids, adi_ids, width, delta, is_delta_assumed,
            %   is_video, is_fisheye and the folder of scenes. For one outside the toolkit's table, the ids
            %   are empty, and width may be. Its suffix names the sensor in a scene's files, and its errors
            %   are the only ones that the toolkit allows, if it restricts them. Data sets that may share a
            %   folder have one family. Its object_names are those of the ids from 1, if it has any, and
            %   most_estimates is detection's cap.
            words = strsplit(named_part(name), '-', 'CollapseDelimiters', false);
            is_named = any(numel(words) == [2, 3]) && ~any(cellfun('isempty', words));
            if ~isempty(options.dataset) && ~(is_named && strcmpi(words{1}, options.dataset))
                words = {options.dataset, 'test'};
            elseif ~is_named
                error('twinbench:bop:name', ...
                      ['Cannot tell the data set%s. Give the option dataset, or name a result file ', ...
                       'METHOD_DATASET-SPLIT.csv, such as mine_lmo-test.csv, with no _ or . in METHOD.'], ...
                      repmat([' from the name ', name], 1, ~isempty(name)));
            end

            row = table_row(words{1});
            split_type = first_given(options.split_type, words{3:end}, row.split_type);
            width = row.width;
            if strcmp(split_type, row.wide_type)
                width = row.wide_width;
            end
            dataset = struct('name', row.name, 'split', first_given(options.split, words{2}), ...
                             'split_type', split_type, 'object_ids', row.objects, ...
                             'object_names', {row.object_names}, ...
                             'adi_ids', first_given(options.adi_objects, row.adi), ...
                             'most_estimates', first_given(options.max_estimates, row.most_estimates), ...
                             'width', first_given(options.im_width, width), ...
                             'delta', first_given(options.vsd_delta, row.delta), 'is_video', row.video, ...
                             'is_delta_assumed', isempty(options.vsd_delta) && row.lacks_delta, ...
                             'family', first_given(row.family, row.name), 'suffix', row.suffix, ...
                             'errors', {row.errors}, 'is_fisheye', row.fisheye);
            dataset.folder = dataset.split;
            if ~isempty(split_type)
                dataset.folder = [dataset.split, '_', split_type];
            end
        end

        function note_copy_mark(name, run)
            %NOTE_COPY_MARK Note what was cut from the split in a result's NAME, if that is relied on.
            [~, mark] = named_part(name);
            run.note('result-name', ~isempty(mark) && isempty(run.options.dataset), 'mark', mark);
        end

        function require_errors(dataset, run)
            %REQUIRE_ERRORS Check that the chosen errors suit the data set, and note what is assumed.
            errors = run.options.errors;
            others = errors(~ismember(errors, dataset.errors));
            if ~isempty(dataset.errors) && ~isempty(others)
                error('twinbench:options:value', ...
                      'The toolkit does not score %s by %s. Set the option errors to some of %s.', ...
                      dataset.name, others{1}, strjoin(dataset.errors(:)', ','));
            elseif any(strcmp('mspd', errors)) && isempty(dataset.width)
                error('twinbench:bop:width', ...
                      ['MSPD needs the image width, which is not known for the data set %s. Give the ', ...
                       'option im_width. If that is not the data set''s name, give the option dataset, ', ...
                       'or name the result file METHOD_DATASET-SPLIT.csv, with no _ or . in METHOD.'], ...
                      dataset.name);
            end
            run.note('fixed-tables', isempty(dataset.object_ids), 'dataset', dataset.name);
            is_assumed = any(strcmp('vsd', errors)) && dataset.is_delta_assumed;
            run.note('assumed-delta', is_assumed, 'dataset', dataset.name, 'delta', dataset.delta);
            run.note('ycb-figures', run.options.ycb_auc && strcmp(dataset.name, 'ycbv'));
        end

    end
end

function [part, mark] = named_part(name)
    % DATASET-SPLIT[-SPLITTYPE] of METHOD_DATASET-SPLIT[-SPLITTYPE][_anything]. MARK is what a browser
    % or file manager added to the name of a copy, such as ' (1)'.
    parts = [strsplit(name, '_', 'CollapseDelimiters', false), {''}];
    part = reshape(parts{2}, 1, []);
    is_mark = cumsum(cumsum(part == '-') > 0 & (part == ' ' | part == '(')) > 0;
    [part, mark] = deal(part(1, ~is_mark), part(1, is_mark));
end

function row = table_row(name)
    % What the toolkit's table says of a data set, with defaults for what it leaves out.
    row = struct('name', name, 'split_type', [], 'objects', [], 'adi', [], 'width', [], ...
                 'delta', 15, 'video', false, 'wide_type', [], 'wide_width', [], 'family', [], ...
                 'suffix', '', 'errors', {{}}, 'fisheye', false, 'lacks_delta', true, ...
                 'most_estimates', 100, 'object_names', {{}});
    entry = twinbench.core.catalog.entry('bop');
    for listed = twinbench.core.values.as_cells(entry.data.datasets)
        if strcmpi(listed{1}.name, name)
            row.lacks_delta = false;
            for field = fieldnames(listed{1})'
                row.(field{1}) = listed{1}.(field{1});
            end
        end
    end
    if isfield(row, 'names')
        row.object_names = entry.data.object_names.(row.names);
    end
end

function value = first_given(varargin)
    value = varargin{min([find(~cellfun('isempty', varargin), 1), nargin])};
end
