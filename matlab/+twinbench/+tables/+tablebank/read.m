function [data, options] = read(pred, gt, options, notes)
    %READ A struct for each subset: its truth, and its detections with the row of their page.
    %   Everything else is read before a model runs, so that a mistake shows at once.

    [preds, gts] = paired(pred, gt);
    options.line_source = line_source(options);
    options.line_correction = ~isempty(options.line_source);
    has_model = ~isempty(options.model);
    data = struct('name', subset_names(gts, options.subset_names), 'images_dir', [], 'lines', []);
    if has_model && (isempty(options.images_dir) || ~iscellstr(preds))
        error('twinbench:tablebank:model', ...
              'A model needs images_dir, and as the prediction a path to save detections in.');
    end
    needs_images = has_model || strcmp(options.line_source, 'images');
    if needs_images
        folders = cellfun(@image_folder, one_each(options, 'images_dir', numel(gts)), ...
                          'UniformOutput', false);
        [data.images_dir] = folders{:};
    end

    for k = 1:numel(gts)
        data(k).truth = twinbench.tables.tablebank.read_truth(gts{k}, needs_images, notes);
    end
    if strcmp(options.line_source, 'file')
        files = one_each(options, 'lines_file', numel(gts));
        for k = 1:numel(gts)
            data(k).lines = twinbench.tables.tablebank.read_lines(files{k}, data(k).truth, notes);
        end
    end
    for k = 1:numel(gts)
        if has_model
            twinbench.tables.tablebank.run_model(options.model, preds{k}, data(k).truth, ...
                                                 data(k).images_dir, notes);
        end
        data(k).detections = placed_detections(preds{k}, data(k).truth, notes);
    end
end

function detections = placed_detections(pred, truth, notes)
    found = twinbench.tables.tablebank.read_detections(pred, notes);
    page = twinbench.tables.tablebank.pages_of(found.image_id, truth, found.source);
    notes.add('unknown-images', nnz(page == 0), 'image', found.image_id(find(page == 0, 1)));
    detections = struct('page', page, 'box', found.box, 'score', found.score);
    detections = twinbench.internal.take(detections, page > 0);
    notes.add('inverted-detections', nnz(any(detections.box(:, 3:4) < detections.box(:, 1:2), 2)));
    if ischar(pred)
        progress = twinbench.tables.tablebank.read_progress(pred);
        notes.add('unfinished-run', progress.unfinished);
    end
end

function [preds, gts] = paired(pred, gt)
    gts = {gt};
    preds = {pred};
    plain = @(list) cellfun(@twinbench.internal.plain_text, list(:)', 'UniformOutput', false);
    if iscell(gt)
        gts = plain(gt);
    end
    if iscell(pred) && (iscell(gt) || any(cellfun('isclass', pred, 'char')))
        preds = plain(pred);
    end
    if isempty(gts) || numel(preds) ~= numel(gts)
        error('twinbench:tablebank:subsets', ...
              'Give one prediction for each ground truth, in the same order.');
    end
    paths = preds(cellfun('isclass', preds, 'char'));
    if numel(unique(paths)) < numel(paths)
        error('twinbench:tablebank:subsets', ...
              'Each subset needs a prediction file of its own, because image ids collide.');
    end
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
    [parents, stems] = cellfun(@fileparts, paths, 'UniformOutput', false);
    folders = regexprep(parents, '.*[/\\]', '');
    numbered = arrayfun(@(k) sprintf('subset%d', k), 1:numel(gts), 'UniformOutput', false);
    choices = {stems, folders, numbered};
    names = choices{find(cellfun(are_usable, choices), 1)};
end
