classdef reading
    %READING Read the annotations, and the results that answer them.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read an annotation folder, or take the same content from a struct.
            [subset, level] = deal(run.options.subset, run.options.level);
            if isempty(level)
                error('twinbench:nlvd:level', 'Give the option level: 0, 1 or 2.');
            elseif level > 0 && ~strcmp(subset, 'test')
                error('twinbench:nlvd:level', ...
                      'Level %d exists for the test subset only; score %s at level 0.', level, subset);
            end
            if isstruct(gt)
                truth = twinbench.scorers.nlvd.truth.truth_of(gt, 'The ground truth', run);
                return
            elseif ~ischar(gt)
                % An nlvd_dataset has the same fields, but its subset may not be the one that is cited.
                error('twinbench:nlvd:annotations', ...
                      'The ground truth must be an annotation folder, or a struct with its content.');
            end

            content = load_folder(gt, run);
            truth = twinbench.scorers.nlvd.truth.truth_of(content, gt, run);
            splits = struct();
            if ~isstruct(content) && ~iscell(content)
                splits = content.splits();
            elseif ~isempty(twinbench.formats.files.find_file(gt, 'subset_splits.json'))
                splits = twinbench.scorers.nlvd.annotations.load_splits(gt);
            end
            if isfield(splits, subset)
                truth.order = twinbench.core.groups.unique_stable(splits.(subset));
            end
            if ~isempty(gt)
                truth.picture_folder = picture_folder(twinbench.scorers.nlvd.annotations.absolute_path(gt));
            end
        end

        function data = read(pred, run)
            %READ Read the annotations, then the results; a file named level_N.txt settles the level.
            %   DATA has both sides as columns, in truth and pred; in a check without labels, truth is [].
            %   Of the images that are asked anything, answered marks those that have a query line.
            [source, name] = deal('The prediction', '');
            if run.has_labels()
                if ischar(pred)
                    % A wrong path is named first: it hides the level, and annotations are slow to read.
                    twinbench.formats.files.require_file(pred);
                    [source, name] = deal(pred, twinbench.formats.files.file_name(pred));
                end
                settle_level(name, run);
            end
            truth = run.truth();
            is_records = twinbench.scorers.nlvd.records.are_records(pred);
            if is_records
                batch = twinbench.scorers.nlvd.records.record_batch(pred, truth, run);
                results = twinbench.scorers.nlvd.results.results_of(batch, truth, run);
            else
                results = twinbench.scorers.nlvd.results.read_results(pred, truth, run);
            end
            if ~isempty(truth)
                note_unknown_images(results, truth, source, run);
                results = twinbench.scorers.nlvd.stand_ins.with_stand_ins(results, truth);
                is_asked = twinbench.scorers.nlvd.truth.asked_counts(truth) > 0;
                answered = ismember(truth.images(is_asked), ...
                                    twinbench.scorers.nlvd.results.answered_images(results));
            elseif isempty(results.line_block)
                error('twinbench:nlvd:noMatch', 'The prediction has no query line. %s', layout());
            else
                answered = true(numel(twinbench.scorers.nlvd.results.answered_images(results)), 1);
            end
            if ~is_records
                twinbench.scorers.nlvd.mixups.note_mixups(results, truth, run);
            end
            data = struct('truth', truth, 'pred', results, 'answered', answered);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The images, the level's queries and the true boxes, in pixels.
            truth = data.truth;
            query = twinbench.core.groups.expand(truth.box_start, truth.box_count);
            parts = {truth.images, truth.asked, truth.positive(query), truth.boxes};
        end

    end
end

function content = load_folder(folder, run)
    % The folder's Store, or its scanned columns, or else a struct with the content of its files.
    [subset, level] = deal(run.options.subset, run.options.level);
    name = sprintf('level%d', level);
    content = twinbench.scorers.nlvd.Store.open_store(folder, subset);
    if isempty(content)
        content = twinbench.scorers.nlvd.plain_json.scan_annotations(folder, run);
    end
    try
        if isempty(content)
            content = twinbench.scorers.nlvd.annotations.load_regions(folder, subset, run);
            if level > 0
                content.(name) = twinbench.scorers.nlvd.annotations.load_queries(folder, level, run);
            end
        elseif level > 0 && ~iscell(content) && ~content.has(name)
            % This raises the error that names the missing file.
            twinbench.scorers.nlvd.annotations.load_queries(folder, level);
        end
    catch failure
        if ~strcmp(failure.identifier, 'twinbench:nlvd:missingData')
            rethrow(failure);
        end
        % The toolbox root plays no part here, so advice about it would mislead.
        advice = [' The ground truth is the folder that holds the annotation files, such as ', ...
                  'annotations/vg_v1. `twinbench download vg_v1` fetches them from $1.'];
        error(failure.identifier, '%s', ...
              regexprep(failure.message, ' Run `twinbench download .*(http\S+) so .*$', advice));
    end
end

function folder = picture_folder(annotations)
    % <root>/images/<dataset> for <root>/annotations/<dataset>, else ''.
    name = 'annotations';
    at = max(strfind(strrep(annotations, '\', '/'), ['/', name, '/']));
    folder = '';
    if ~isempty(at)
        folder = [annotations(1:at), 'images', annotations(at + numel(name) + 1:end)];
    end
end

function settle_level(name, run)
    names = strcat(repmat({'level_0'; 'level_1'; 'level_2'}, 1, 3), ...
                   repmat({'.txt', '.json', '.jsonl'}, 3, 1));
    named = find(any(strcmpi(name, names) | strcmpi(name, strcat(names, '.gz')), 2)) - 1;
    given = run.options.level;
    if ~isempty(given)
        run.note('other-level', any(named ~= given), 'name', name, 'level', given);
    elseif ~isempty(named)
        run.settle('level', named);
    else
        error('twinbench:nlvd:level', ...
              'Give the option level (0, 1 or 2), or name the result file level_N.txt.');
    end
end

function note_unknown_images(results, truth, source, run)
    unknown = ~ismember(results.block_image, truth.images);
    has_id = results.block_image ~= twinbench.scorers.nlvd.batches.no_id();
    if ~any(has_id)
        error('twinbench:nlvd:noMatch', '%s has no block for any image. %s', source, layout());
    elseif all(unknown)
        error('twinbench:nlvd:noMatch', ...
              ['%s has no block for any image of the %s subset. Check the subset and the ', ...
               'annotations, whose first image is %d.'], source, run.options.subset, truth.images(1));
    end
    run.note('unknown-images', unknown & has_id, results.block_image, 'subset', run.options.subset);
end

function text = layout()
    text = ['A result file has a header such as ''7:'' for each image, and an indented line for each ', ...
            'of its text ids, as set_results writes them.'];
end
