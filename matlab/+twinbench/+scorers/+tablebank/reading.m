classdef reading
    %READING Read each subset's ground truth, and the detections that answer it.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read each subset's labels and lines file. Page images are read when needed.
            %   TRUTH.subsets has name, truth and images_dir and, for line correction, given_lines or
            %   the function find_lines. TRUTH.is_list says that they came as a cell, and so must the
            %   predictions.
            options = run.options;
            gts = {gt};
            if iscell(gt)
                gts = cellfun(@twinbench.core.values.plain_text, gt(:)', 'UniformOutput', false);
            end
            if isempty(gts)
                error('twinbench:tablebank:subsets', 'The list of ground truths is empty.');
            end
            source = line_source(options);
            names = subset_names(gts, options.subset_names);
            if runs_a_model(run) && isempty(options.images_dir)
                error('twinbench:tablebank:model', 'A model needs the option images_dir.');
            end
            needs_images = strcmp(source, 'images') || runs_a_model(run);
            folders = image_folders(options, numel(gts), needs_images);
            subsets = struct('name', names, 'images_dir', folders, 'given_lines', [], 'find_lines', []);
            for k = 1:numel(gts)
                subsets(k).truth = twinbench.scorers.tablebank.coco.read_labels(gts{k}, ...
                                                                                ~isempty(folders{k}), ...
                                                                                needs_images, run);
            end

            if strcmp(source, 'file')
                files = paths_of(options, 'lines_file', numel(gts));
            end
            for k = 1:numel(gts)
                labels = subsets(k).truth;
                if strcmp(source, 'file')
                    lines = twinbench.scorers.tablebank.coco.read_lines(files{k}, labels, run);
                    subsets(k).given_lines = lines;
                elseif strcmp(source, 'images')
                    finder = twinbench.scorers.tablebank.lines.finder(folders{k}, labels.file_name, ...
                                                                      options.threads);
                    subsets(k).find_lines = finder;
                end
            end
            truth = struct('subsets', subsets, 'is_list', iscell(gt), 'line_source', source);
        end

        function data = read(pred, run)
            %READ Read everything else before running a model, so that a mistake shows at once.
            %   DATA has subsets and, for each, a cell in preds with the columns page, box and score;
            %   a check without labels has neither. DATA.answered marks the pages of all subsets that
            %   the prediction names.
            truth = run.truth();
            given = one_for_each(pred, truth);
            if isempty(truth)
                data = struct('subsets', [], 'preds', {{}}, 'answered', true(count_named(given, run), 1));
                return
            end

            run.settle('line_correction', ~isempty(truth.line_source), 'line_source', truth.line_source);
            if runs_a_model(run)
                require_scorable(given, run.options);
            end
            [preds, answered] = deal(cell(size(given)));
            for k = 1:numel(given)
                subset = truth.subsets(k);
                if runs_a_model(run)
                    twinbench.scorers.tablebank.model.run_model(run.options.model, given{k}, subset.truth, ...
                                                                subset.images_dir, run);
                end
                [results, seen] = read_with_notes(given{k}, subset.truth, run);
                preds{k} = on_known_pages(results, subset.truth, run);
                answered{k} = ismember(subset.truth.image_id, seen);
            end
            data = struct('subsets', truth.subsets, 'preds', {preds}, 'answered', vertcat(answered{:}));
        end

        function parts = fingerprint(data)
            %FINGERPRINT Each subset's image ids and true boxes, in hundredths of a pixel.
            parts = cell(2, numel(data.subsets));
            for k = 1:numel(data.subsets)
                truth = data.subsets(k).truth;
                parts{1, k} = sort(truth.image_id);
                parts{2, k} = sortrows([truth.image_id(truth.page, 1), truth.box * 100]);
            end
            parts = parts(:)';
        end

    end
end

function answer = runs_a_model(run)
    answer = ~isempty(run.options.model) && ~run.is_check;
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

function names = subset_names(gts, names)
    % The given names, or the first that will do: the files', their folders', numbers.
    are_usable = @(list) numel(list) == numel(gts) && ...
        numel(setdiff(list, {'', '.', '..', 'all'})) == numel(gts);
    if ~isempty(names)
        if ~are_usable(names)
            error('twinbench:tablebank:subsets', 'Give one of subset_names for each subset; all is taken.');
        end
        names = names(:)';
        return
    end
    paths = gts(cellfun('isclass', gts, 'char'));
    [parents, stems] = cellfun(@fileparts, regexprep(paths, '\.[gG][zZ]$', ''), 'UniformOutput', false);
    folders = regexprep(parents, '.*[/\\]', '');
    numbered = arrayfun(@(k) sprintf('subset%d', k), 1:numel(gts), 'UniformOutput', false);
    choices = {stems, folders, numbered};
    names = choices{find(cellfun(are_usable, choices), 1)};
end

function folders = image_folders(options, count, needs_images)
    folders = cell(1, count);
    if isempty(options.images_dir)
        return
    end
    try
        folders(:) = cellfun(@(path) twinbench.scorers.tablebank.lines.image_folder(path), ...
                             paths_of(options, 'images_dir', count), 'UniformOutput', false);
    catch failure
        % Images that only illustrate a report may be absent.
        if needs_images || ~startsWith(failure.identifier, 'twinbench:')
            rethrow(failure);
        end
    end
end

function paths = paths_of(options, name, count)
    % An option's path for each subset. One folder of images may serve them all.
    paths = options.(name);
    for joined = {strjoin(paths, ','), strjoin(paths, ', ')}
        % The comma may have been part of one name.
        if numel(paths) > 1 && (isfile(joined{1}) || isfolder(joined{1}))
            paths = joined;
        end
    end
    if strcmp(name, 'images_dir') && isscalar(paths)
        paths = repmat(paths, 1, count);
    elseif numel(paths) ~= count
        error('twinbench:tablebank:subsets', 'The option %s has %d paths, but there are %d subsets.', ...
              name, numel(paths), count);
    end
end

function given = one_for_each(pred, truth)
    % A cell with the prediction for each subset of TRUTH, which may be [].
    given = {pred};
    if iscell(pred)
        plain = cellfun(@twinbench.core.values.plain_text, pred(:)', 'UniformOutput', false);
        if (~isempty(truth) && truth.is_list) || any(cellfun('isclass', plain, 'char'))
            given = plain;
        end
    end
    if ~isempty(truth) && numel(given) ~= numel(truth.subsets)
        error('twinbench:tablebank:subsets', 'Give one prediction for each ground truth, in the same order.');
    end
    paths = given(cellfun('isclass', given, 'char'));
    if numel(unique(paths)) < numel(paths)
        error('twinbench:tablebank:subsets', ...
              'Each subset needs a prediction file of its own, because image ids collide.');
    end
end

function count = count_named(given, run)
    if ~run.notes.collects_faults && isfield(given{1}, 'bbox')
        % An Evaluator keeps one element for each image, so it would lose all other detections.
        error('twinbench:tablebank:results', ...
              'A batch needs one element for each page, with image_id, boxes and scores.');
    end
    count = 0;
    for k = 1:numel(given)
        [~, seen] = read_with_notes(given{k}, [], run);
        count = count + numel(seen);
    end
end

function require_scorable(given, options)
    % Refuse to start a model whose detections could not be saved or scored.
    if ~iscellstr(given) || any(endsWith(lower(given), '.gz'))
        error('twinbench:tablebank:model', ...
              'With a model, the prediction is a plain JSON file to save detections in.');
    end
    if strcmp(options.line_source, 'images') && strcmp(options.protocol, 'published')
        twinbench.scorers.tablebank.lines.require_opencv();
    end
end

function [results, seen] = read_with_notes(pred, truth, run)
    % SEEN has the distinct ids that it names, with those on which a model found nothing.
    results = twinbench.scorers.tablebank.coco.read_results(pred, run);
    twinbench.scorers.tablebank.mixups.note_mixups(results, truth, run);
    run.note('inverted-detections', twinbench.scorers.tablebank.coco.are_inverted(results.box));
    run.note('empty-results', run.is_check && results.is_empty);
    empty_pages = [];
    if ischar(pred)
        progress = twinbench.scorers.tablebank.model.read_progress(pred);
        run.note('unfinished-run', progress.is_unfinished);
        empty_pages = progress.empty_pages;
    end
    seen = unique([results.named; empty_pages(:)]);
end

function pred = on_known_pages(results, truth, run)
    twinbench.scorers.tablebank.coco.require_a_match(results.source, results.named, truth);
    page = twinbench.scorers.tablebank.coco.page_of(results.image_id, truth);
    run.note('unknown-images', page == 0, results.image_id);
    pred = struct('page', page, 'box', results.box, 'score', results.score);
    pred = twinbench.core.groups.take(pred, page > 0);

    on_page = @(pages) twinbench.core.groups.sum_by(pages, 1, numel(truth.image_id));
    [pairs, fullest] = max(on_page(pred.page) .* on_page(truth.page));
    most = twinbench.core.catalog.limit('pairs_on_page', 'tablebank');
    if pairs > most
        error('twinbench:limit:pairs', ...
              '%s: the detections of image %d, times its tables, are over %d, which is the limit.', ...
              results.source, truth.image_id(fullest), most);
    end
end
