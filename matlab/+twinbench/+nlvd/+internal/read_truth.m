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
    opened = twinbench.nlvd.internal.truth_columns(gt, store, options.subset, options.level, run);
    opened.picture_folder = '';
    if ischar(gt) && ~isempty(gt)
        opened.picture_folder = picture_folder(twinbench.nlvd.internal.absolute_path(gt));
    end
    splits = struct();
    if ~isempty(store)
        splits = store.splits();
    elseif ischar(gt) && ~isempty(twinbench.formats.files.find_file(gt, 'subset_splits.json'))
        splits = twinbench.nlvd.internal.load_splits(gt);
    end
    if isfield(splits, options.subset)
        opened.order = twinbench.core.groups.unique_stable(splits.(options.subset));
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
