function whole = read_truth(gt, options, run)
    %READ_TRUTH Each subset's labels and lines file. Page images are read when they are needed.
    %   WHOLE.subsets has name, truth, images_dir and lines. WHOLE.is_list says that they came as a
    %   cell, and so must the predictions.

    if isscalar(gt) && all(isfield(gt, {'subsets', 'is_list', 'line_source'}))
        whole = gt;
        return
    end
    gts = {gt};
    if iscell(gt)
        gts = cellfun(@twinbench.core.values.plain_text, gt(:)', 'UniformOutput', false);
    end
    if isempty(gts)
        error('twinbench:tablebank:subsets', 'The list of ground truths is empty.');
    end
    source = line_source(options);
    subsets = struct('name', subset_names(gts, options.subset_names), ...
                     'images_dir', [], 'lines', []);
    if ~isempty(options.model) && isempty(options.images_dir)
        error('twinbench:tablebank:model', 'A model needs the option images_dir.');
    end
    needs_images = ~isempty(options.model) || strcmp(source, 'images');
    if ~isempty(options.images_dir)
        try
            folders = cellfun(@image_folder, one_each(options, 'images_dir', numel(gts)), ...
                              'UniformOutput', false);
            [subsets.images_dir] = folders{:};
        catch failure
            % Images that only illustrate a report may be absent.
            if needs_images
                rethrow(failure);
            end
        end
    end

    for k = 1:numel(gts)
        subsets(k).truth = twinbench.tables.tablebank.read_coco(gts{k}, needs_images, run, ...
                                                                ~isempty(subsets(k).images_dir));
    end
    if strcmp(source, 'file')
        files = one_each(options, 'lines_file', numel(gts));
        for k = 1:numel(gts)
            truth = subsets(k).truth;
            subsets(k).lines = twinbench.tables.tablebank.read_lines(files{k}, truth, run);
        end
    end
    whole = struct('subsets', subsets, 'is_list', iscell(gt), 'line_source', source);
end

function source = line_source(options)
    source = [];
    if isequal(options.line_correction, false)
        return
    end
    sources = {'images', 'file'};
    names = {'images_dir', 'lines_file'};
    allowed = isempty(options.line_source) | strcmp(options.line_source, sources);
    usable = allowed & [~isempty(options.images_dir), ~isempty(options.lines_file)];
    if any(usable)
        source = sources{find(usable, 1, 'last')};
    elseif ~isempty(options.line_correction) || ~isempty(options.line_source)
        error('twinbench:tablebank:lineSource', 'Line correction needs the option %s.', ...
              strjoin(names(allowed), ' or '));
    end
end

function path = image_folder(path)
    if ~isfolder(path)
        error('twinbench:file:missing', 'There is no folder %s. Check images_dir.', path);
    end
end

function paths = one_each(options, name, count)
    paths = options.(name);
    for whole = {strjoin(paths, ','), strjoin(paths, ', ')}
        % The comma may have been part of one name.
        if numel(paths) > 1 && (isfile(whole{1}) || isfolder(whole{1}))
            paths = whole;
        end
    end
    if strcmp(name, 'images_dir') && isscalar(paths)
        paths = repmat(paths, 1, count);
    elseif numel(paths) ~= count
        error('twinbench:tablebank:subsets', ...
              'The option %s has %d paths, but there are %d subsets.', name, numel(paths), count);
    end
end

function names = subset_names(gts, names)
    are_usable = @(list) numel(list) == numel(gts) && ...
        numel(setdiff(list, {'', '.', '..', 'all'})) == numel(gts);
    if ~isempty(names)
        if ~are_usable(names)
            error('twinbench:tablebank:subsets', ...
                  'Give one of subset_names for each subset; all is taken.');
        end
        return
    end
    paths = gts(cellfun('isclass', gts, 'char'));
    [parents, stems] = cellfun(@fileparts, regexprep(paths, '\.[gG][zZ]$', ''), ...
                               'UniformOutput', false);
    folders = regexprep(parents, '.*[/\\]', '');
    numbered = arrayfun(@(k) sprintf('subset%d', k), 1:numel(gts), 'UniformOutput', false);
    choices = {stems, folders, numbered};
    names = choices{find(cellfun(are_usable, choices), 1)};
end
