function [data, options] = read(pred, gt, options, run)
    %READ Read the annotations, then the results; a file named level_N.txt settles the level.

    if ischar(pred)
        % A wrong path is named first: it also hides the level, and annotations are slow to read.
        twinbench.formats.files.require_file(pred);
    end
    options.level = settled_level(pred, options.level, run);
    data.truth = gt;
    if ~isfield(gt, 'box_start')
        data.truth = twinbench.nlvd.internal.read_truth(gt, options, run.for_truth());
    end
    data.results = twinbench.nlvd.internal.read_results(pred, data.truth, options, run);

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
    twinbench.nlvd.internal.note_mixups(data.results, data.truth, run);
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
