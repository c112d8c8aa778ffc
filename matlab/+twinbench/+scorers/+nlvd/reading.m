classdef reading
    %READING Read the annotations, and the results that answer them.

    methods (Static)

        function opened = read_truth(gt, options, run)
            %READ_TRUTH The annotations of the options' subset and level, which READ accepts as GT.
            %   OPENED has the columns of TRUTH_COLUMNS, and in order the images as the dataset lists them:
            %   the published protocol breaks ties by the order of a file that follows that list.

            if isempty(options.level)
                error('twinbench:nlvd:level', 'Give the option level: 0, 1 or 2.');
            elseif options.level > 0 && ~strcmp(options.subset, 'test')
                error('twinbench:nlvd:level', ...
                      'Level %d exists for the test subset only; score %s at level 0.', ...
                      options.level, options.subset);
            end
            store = [];
            if ischar(gt)
                store = twinbench.nlvd.internal.open_store(gt, options.subset);
            end
            opened = twinbench.scorers.nlvd.truth.truth_of(gt, store, options.subset, options.level, run);
            opened.picture_folder = '';
            if ischar(gt) && ~isempty(gt)
                opened.picture_folder = picture_folder(twinbench.scorers.nlvd.annotations.absolute_path(gt));
            end
            splits = struct();
            if ~isempty(store)
                splits = store.splits();
            elseif ischar(gt) && ~isempty(twinbench.formats.files.find_file(gt, 'subset_splits.json'))
                splits = twinbench.scorers.nlvd.annotations.load_splits(gt);
            end
            if isfield(splits, options.subset)
                opened.order = twinbench.core.groups.unique_stable(splits.(options.subset));
            end
        end

        function [data, options] = read(pred, gt, options, run)
            %READ Read the annotations, then the results; a file named level_N.txt settles the level.

            if ischar(pred)
                % A wrong path is named first: it also hides the level, and annotations are slow to read.
                twinbench.formats.files.require_file(pred);
            end
            options.level = settled_level(pred, options.level, run);
            data.truth = gt;
            if ~isfield(gt, 'box_start')
                data.truth = twinbench.scorers.nlvd.reading.read_truth(gt, options, run.for_truth());
            end
            data.results = twinbench.scorers.nlvd.results.read_results(pred, data.truth, options, run);

            images = data.results.block_image;
            unknown = images(~ismember(images, data.truth.images));
            if numel(unknown) == numel(images)
                if ~ischar(pred)
                    pred = 'The prediction';
                end
                error('twinbench:nlvd:noMatch', ...
                      ['%s has no block for any image of the %s subset. Check the subset and the ', ...
                       'annotations, whose first image is %d.'], ...
                      pred, options.subset, data.truth.images(1));
            end
            if ~isempty(unknown)
                run.note('unknown-images', numel(unknown), 'subset', options.subset, 'image', unknown(1));
            end
            twinbench.scorers.nlvd.mixups.note_mixups(data.results, data.truth, run);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The images, the level's queries and the true boxes, in pixels.

            truth = data.truth;
            query = twinbench.core.groups.expand(truth.box_start, truth.box_count);
            parts = {truth.images, truth.asked, truth.positive(query), truth.boxes};
        end

        function [answered, total] = coverage(data)
            %COVERAGE How many of the images that are asked anything have a query line, and their total.

            image_index = floor(data.truth.asked / twinbench.scorers.nlvd.ids.id_limit()) + 1;
            asked = data.truth.images(unique(image_index));
            answered = nnz(ismember(asked, data.results.block_image(data.results.line_block)));
            total = numel(asked);
        end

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

function level = settled_level(pred, level, run)
    name = '';
    if ischar(pred)
        name = twinbench.formats.files.file_name(pred);
    end
    names = {'level_0.txt', 'level_1.txt', 'level_2.txt'};
    named = find(strcmpi(name, names) | strcmpi(name, strcat(names, '.gz'))) - 1;
    if ~isempty(level)
        run.note('other-level', any(named ~= level), 'name', name, 'level', level);
    elseif isempty(named)
        error('twinbench:nlvd:level', ...
              'Give the option level (0, 1 or 2), or name the result file level_N.txt.');
    else
        level = named;
    end
end
