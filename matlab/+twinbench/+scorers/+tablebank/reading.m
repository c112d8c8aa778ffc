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
                gts = gt(:)';
            end
            if isempty(gts)
                error('twinbench:tablebank:subsets', ...
                      'The list of ground truths is empty. Give at least one.');
            end
            source = line_source(options);
            names = subset_names(run.origin.as_given(gts), options.subset_names);
            if runs_a_model(run) && isempty(options.images_dir)
                error('twinbench:tablebank:model', 'A model needs the option images_dir.');
            end
            needs_images = strcmp(source, 'images') || runs_a_model(run);
            folders = image_folders(options, numel(gts), needs_images);
            subsets = struct('name', names, 'images_dir', folders, 'given_lines', [], 'find_lines', []);
            for k = 1:numel(gts)
                subsets(k).truth = twinbench.scorers.tablebank.coco.read_labels(gts{k}, needs_images, run);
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
            %   DATA has subsets and, for each, a cell in preds with its detections (see
            %   RESULTS.READ_RESULTS); a check without labels has neither. DATA.answered marks the pages
            %   of all subsets that the prediction names.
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
                labels = subset.truth;
                % Noted here, since a check does not hear what reading the ground truth notes.
                run.note('several-true-categories', numel(labels.page) * ~isempty(labels.mixture), ...
                         'mixture', labels.mixture);
                [found, empty_pages] = read_with_notes(given{k}, labels, run);
                preds{k} = within_limit(found.detections, labels, run);
                answered{k} = ismember(labels.image_id, [labels.image_id(found.pages, 1); empty_pages]);
            end
            data = struct('subsets', truth.subsets, 'preds', {preds}, 'answered', vertcat(answered{:}));
        end

        function parts = fingerprint(data)
            %FINGERPRINT Each subset's image ids and true boxes, in hundredths of a pixel.
            parts = cell(2, numel(data.subsets));
            for k = 1:numel(data.subsets)
                truth = data.subsets(k).truth;
                parts{1, k} = sort(truth.image_id);
                % The second reading of outlines is covered only where it differs from the published one.
                boxes = truth.corner_box;
                if ~isequal(truth.box, boxes)
                    boxes = [boxes, truth.box]; %#ok<AGROW>
                end
                parts{2, k} = sortrows([truth.image_id(truth.page, 1), boxes * 100]);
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
    if isempty(names)
        names = twinbench.kit.part_names.names_of(gts, 'subset', {'all'}, false);
    elseif ~twinbench.kit.part_names.are_usable(names, numel(gts), {'all'})
        error('twinbench:tablebank:subsets', 'subset_names needs one name for each subset; all is taken.');
    end
    names = names(:)';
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
    if strcmp(name, 'images_dir') && isscalar(paths)
        paths = repmat(paths, 1, count);
    elseif numel(paths) ~= count
        error('twinbench:tablebank:subsets', ...
              'The option %s has %s for %s. Give one for each, in the same order.', name, ...
              twinbench.core.grammar.counted(numel(paths), 'path'), ...
              twinbench.core.grammar.counted(count, 'subset'));
    end
end

function given = one_for_each(pred, truth)
    % A cell with the prediction for each subset of TRUTH, which may be [].
    given = {pred};
    if iscell(pred) && ((~isempty(truth) && truth.is_list) || names_files(pred(:)', ~isempty(truth)))
        given = pred(:)';
    end
    if ~isempty(truth) && numel(given) ~= numel(truth.subsets)
        error('twinbench:tablebank:subsets', 'Give one prediction for each ground truth, in the same order.');
    end
    paths = given(cellfun('isclass', given, 'char'));
    paths = cellfun(@(path) resolved(path), paths, 'UniformOutput', false);
    if numel(unique(paths)) < numel(paths)
        error('twinbench:tablebank:subsets', ...
              'Each subset needs a prediction file of its own, because image ids collide.');
    end
end

function path = resolved(path)
    % One spelling for all that lead to the same file, which a model may have yet to write.
    if twinbench.core.interpreter.is_octave()
        found = feval('canonicalize_file_name', path);
    else
        [exists, details] = fileattrib(path);
        found = '';
        if exists && isscalar(details)
            found = details.Name;
        end
    end
    [parent, stem, extension] = fileparts(path);
    if ~isempty(found)
        path = found;
    elseif strcmp([stem, extension], '..')
        path = fileparts(resolved(parent));
    elseif any(strcmp([stem, extension], {'', '.'})) && numel(parent) < numel(path)
        path = resolved(parent);
    elseif numel(parent) < numel(path)
        path = fullfile(resolved(parent), [stem, extension]);
    end
end

function answer = names_files(pred, has_one_truth)
    % Tell a cell of subsets from one of records, in which stray text is only a bad record.
    are_paths = cellfun('isclass', pred, 'char');
    answer = any(are_paths) && (all(are_paths) || ~has_one_truth);
end

function count = count_named(given, run)
    if ~run.notes.collects_faults && isfield(given{1}, 'bbox')
        % An Evaluator keeps one element for each image, so it would lose all other detections.
        error('twinbench:tablebank:results', ...
              'A batch needs one element for each page, with image_id, boxes and scores.');
    end
    count = 0;
    for k = 1:numel(given)
        [found, empty_pages] = read_with_notes(given{k}, [], run);
        empty_ids = regexp(sprintf('%d ', empty_pages), '\S+', 'match');
        count = count + numel(unique([found.other_ids(:)', empty_ids]));
    end
end

function require_scorable(given, options)
    % Refuse to start a model whose detections could not be saved or scored.
    if ~iscellstr(given) || any(endsWith(lower(given), '.gz'))
        error('twinbench:tablebank:model', ...
              'With a model, the prediction is a plain JSON file to save detections in.');
    end
    if ~isempty(options.box_format) || strcmp(options.box_scale, 'frame')
        error('twinbench:tablebank:model', ...
              'A model gives (x1, y1, x2, y2) and no frame. Leave out box_format, and that scale.');
    end
    if strcmp(options.line_source, 'images') && strcmp(options.protocol, 'published')
        twinbench.scorers.tablebank.lines.require_opencv();
    end
end

function [found, empty_pages] = read_with_notes(pred, truth, run)
    % EMPTY_PAGES has the ids of the pages on which a model found nothing.
    found = twinbench.scorers.tablebank.results.read_results(pred, truth, run);
    results = found.results;
    twinbench.scorers.tablebank.mixups.note_mixups(results, truth, run);
    run.note('inverted-detections', twinbench.scorers.tablebank.coco.are_inverted(results.box));
    run.note('empty-results', run.is_check && found.record_count == 0);
    empty_pages = zeros(0, 1);
    if ischar(pred)
        progress = twinbench.scorers.tablebank.model.read_progress(pred);
        run.note('unfinished-run', progress.is_unfinished);
        empty_pages = progress.empty_pages;
    end
end

function pred = within_limit(pred, truth, run)
    % Set aside the detections of each page that has too many to pair.
    on_page = @(pages) twinbench.core.groups.sum_by(pages, 1, numel(truth.image_id));
    most = twinbench.core.catalog.limit('pairs_on_page', 'tablebank');
    is_crowded = on_page(pred.page(isfinite(pred.box(:, 1)))) .* on_page(truth.page) > most;
    form = ['The detections of image %d, times its tables, are over %d, which is the limit. Keep only ', ...
            'those with the highest scores.'];
    run.set_aside('limit:pairs', is_crowded, @(page) sprintf(form, truth.image_id(page), most));
    pred.box(ismember(pred.page, find(is_crowded)), :) = NaN;
end
