classdef reading
    %READING Read each subset's ground truth, and the detections that answer it.

    methods (Static)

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
                subsets(k).truth = twinbench.scorers.tablebank.coco.read_coco(gts{k}, needs_images, run, ...
                                                                        ~isempty(subsets(k).images_dir));
            end
            if strcmp(source, 'file')
                files = one_each(options, 'lines_file', numel(gts));
                for k = 1:numel(gts)
                    truth = subsets(k).truth;
                    subsets(k).lines = twinbench.scorers.tablebank.coco.read_lines(files{k}, truth, run);
                end
            end
            whole = struct('subsets', subsets, 'is_list', iscell(gt), 'line_source', source);
        end

        function [data, options] = read(pred, gt, options, run)
            %READ A struct for each subset: its truth, and its detections with the row of their page.
            %   Everything else is read before a model runs, so that a mistake shows at once.

            whole = twinbench.scorers.tablebank.reading.read_truth(gt, options, run);
            preds = twinbench.scorers.tablebank.reading.one_for_each(pred, whole);
            options.line_source = whole.line_source;
            options.line_correction = ~isempty(whole.line_source);
            if ~isempty(options.model)
                check_model_run(preds, options);
            end
            data = whole.subsets;
            for k = 1:numel(data)
                truth = data(k).truth;
                if ~isempty(options.model)
                    twinbench.scorers.tablebank.model.run_model(options.model, preds{k}, truth, ...
                                                         data(k).images_dir, run);
                end
                found = twinbench.scorers.tablebank.reading.judged_detections(preds{k}, truth, run);
                data(k).detections = twinbench.scorers.tablebank.reading.place_detections(found, truth, run);
                data(k).answered = nnz(ismember(found.seen, truth.image_id));
            end
        end

        function parts = fingerprint(data)
            %FINGERPRINT Each subset's image ids and true boxes, in hundredths of a pixel.

            parts = cell(2, numel(data));
            for k = 1:numel(data)
                truth = data(k).truth;
                parts{1, k} = sort(truth.image_id);
                parts{2, k} = sortrows([truth.image_id(truth.page, 1), truth.box * 100]);
            end
            parts = parts(:)';
        end

        function preds = one_for_each(pred, whole)
            %ONE_FOR_EACH A cell with the prediction for each subset of WHOLE, which may be [].

            preds = {pred};
            if iscell(pred)
                plain = cellfun(@twinbench.core.values.plain_text, pred(:)', 'UniformOutput', false);
                if (~isempty(whole) && whole.is_list) || any(cellfun('isclass', plain, 'char'))
                    preds = plain;
                end
            end
            if ~isempty(whole) && numel(preds) ~= numel(whole.subsets)
                error('twinbench:tablebank:subsets', ...
                      'Give one prediction for each ground truth, in the same order.');
            end
            paths = preds(cellfun('isclass', preds, 'char'));
            if numel(unique(paths)) < numel(paths)
                error('twinbench:tablebank:subsets', ...
                      'Each subset needs a prediction file of its own, because image ids collide.');
            end
        end

        function found = judged_detections(pred, truth, run)
            %JUDGED_DETECTIONS READ_DETECTIONS, with notes on what looks wrong in them. TRUTH may be [].
            %   FOUND.seen has the ids that it names, and those of pages on which a model found nothing.

            found = twinbench.scorers.tablebank.coco.read_detections(pred, run);
            twinbench.scorers.tablebank.mixups.note_mixups(found, truth, run);
            run.note('inverted-detections', nnz(any(found.box(:, 3:4) < found.box(:, 1:2), 2)));
            found.seen = unique(found.named(:));
            if ischar(pred)
                progress = twinbench.scorers.tablebank.model.read_progress(pred);
                run.note('unfinished-run', progress.unfinished);
                found.seen = unique([found.seen(:); progress.empty_pages(:)]);
            end
        end

        function detections = place_detections(found, truth, run)
            %PLACE_DETECTIONS The columns page, box and score of the detections on pages of TRUTH.

            twinbench.scorers.tablebank.coco.pages_of(found.named, truth, found.source);
            [~, page] = ismember(found.image_id, truth.image_id);
            run.note('unknown-images', nnz(page == 0), 'image', found.image_id(find(page == 0, 1)));
            detections = struct('page', page(:), 'box', found.box, 'score', found.score);
            detections = twinbench.core.groups.take(detections, page(:) > 0);

            on_page = @(pages) twinbench.core.groups.sum_by(pages, 1, numel(truth.image_id));
            [pairs, fullest] = max(on_page(detections.page) .* on_page(truth.page));
            most = twinbench.core.catalog.limit('pairs_on_page', 'tablebank');
            if pairs > most
                error('twinbench:limit:pairs', ...
                      ['%s: the detections of image %d, times its tables, are over %d, which is the ', ...
                       'limit.'], found.source, truth.image_id(fullest), most);
            end
        end

        function [answered, total] = coverage(data)
            %COVERAGE How many pages the prediction names, and how many there are.

            answered = sum([data.answered]);
            total = sum(arrayfun(@(subset) numel(subset.truth.image_id), data));
        end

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
    [parents, stems] = cellfun(@fileparts, regexprep(paths, '\.[gG][zZ]$', ''), ...
                               'UniformOutput', false);
    folders = regexprep(parents, '.*[/\\]', '');
    numbered = arrayfun(@(k) sprintf('subset%d', k), 1:numel(gts), 'UniformOutput', false);
    choices = {stems, folders, numbered};
    names = choices{find(cellfun(are_usable, choices), 1)};
end

function check_model_run(preds, options)
    if ~iscellstr(preds) || any(endsWith(lower(preds), '.gz'))
        error('twinbench:tablebank:model', ...
              'With a model, the prediction is a plain JSON file to save detections in.');
    end
    if strcmp(options.line_source, 'images')
        entry = twinbench.core.catalog.entry('tablebank');
        quirks = twinbench.core.catalog.quirks_of(entry, options.protocol);
        twinbench.scorers.tablebank.lines.refuse_hough(quirks);
    end
end
