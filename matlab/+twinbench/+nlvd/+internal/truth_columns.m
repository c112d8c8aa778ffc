function truth = truth_columns(gt, subset, level, notes)
    %TRUTH_COLUMNS The annotations of one subset and level, as columns.
    %   GT is an annotation folder, or a struct with the same content. TRUTH has the sorted images,
    %   the sorted asked and positive queries (see ID_LIMIT), and each positive query's box_start
    %   and box_count among the boxes: rows [y1, x1, y2, x2], 1-based and inclusive.

    source = 'The ground truth';
    content = gt;
    if ischar(gt)
        source = gt;
        content = load_folder(gt, subset, level, notes);
    elseif ~isstruct(gt)
        % An nlvd_dataset has the same fields, but its subset may not be the one that is cited.
        error('twinbench:nlvd:annotations', ...
              'The ground truth must be an annotation folder, or a struct with its content.');
    end
    try
        truth = as_columns(content, level);
    catch failure
        error('twinbench:nlvd:annotations', ...
              '%s does not hold annotations in the vg_v1 layout: %s.', source, failure.message);
    end
    if isempty(truth.positive)
        error('twinbench:nlvd:noPositives', '%s has no region in the %s subset.', source, subset);
    end
end

function content = load_folder(folder, subset, level, notes)
    try
        content = twinbench.nlvd.internal.load_regions(folder, subset, notes);
        if level > 0
            name = sprintf('level%d', level);
            content.(name) = twinbench.nlvd.internal.load_queries(folder, level, notes);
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

function truth = as_columns(content, level)
    limit = twinbench.nlvd.internal.id_limit();
    truth.order = checked_ids(twinbench.nlvd.internal.ids_of(content.im2rid));
    truth.images = unique(truth.order);
    [image_index, region_ids] = listed(content.im2rid, truth.images);

    records = region_records(content.rid2r);
    known_ids = checked_ids(twinbench.nlvd.internal.ids_of(content.rid2r));
    [known, place] = ismember(region_ids, known_ids);
    records = records(place(known), :);
    [query, order] = sort((image_index(known, 1) - 1) * limit + checked_ids(records(:, 1)));
    corner = records(order, 2:3);
    truth.boxes = [corner + 1, corner + records(order, 4:5)];
    truth.box_start = twinbench.internal.where(twinbench.internal.opens_run(query));
    truth.box_count = diff([truth.box_start; numel(query) + 1], 1, 1);
    truth.positive = query(truth.box_start);
    truth.asked = truth.positive;
    if level > 0
        [image_index, text_ids] = listed(content.(sprintf('level%d', level)), truth.images);
        asked = (image_index - 1) * limit + text_ids;
        truth.asked = reshape(unique(asked(image_index > 0)), [], 1);
    end
end

function records = region_records(rid2r)
    regions = struct2cell(rid2r);
    fields = {'phrase_id', 'y', 'x', 'height', 'width'};
    records = zeros(numel(regions), numel(fields));
    if isempty(regions)
        return
    end
    try
        regions = vertcat(regions{:});
    catch
        % Records with further fields of their own do not form an array.
        regions = cellfun(@(region) rmfield(region, setdiff(fieldnames(region), fields)), ...
                          regions, 'UniformOutput', false);
        regions = vertcat(regions{:});
    end
    for k = 1:numel(fields)
        records(:, k) = numbers({regions.(fields{k})});
    end
    if ~all(isfinite(records(:)))
        error('twinbench:nlvd:annotations', 'a region has a field that is not a number');
    end
end

function values = numbers(cells)
    plain = cellfun('isclass', cells, 'double') & cellfun('prodofsize', cells) == 1;
    cells(~plain) = cellfun(@number, cells(~plain), 'UniformOutput', false);
    values = [cells{:}];
end

function value = number(given)
    value = NaN;
    if isnumeric(given) && isscalar(given)
        value = double(given);
    elseif ischar(given) && ~any(given == ',')
        value = str2double(given);
    end
end

function [image_index, ids] = listed(lists, images)
    % Flatten a list of ids for each image into an image index (or 0) and an id per row.
    [~, image_index] = ismember(checked_ids(twinbench.nlvd.internal.ids_of(lists)), images);
    lists = cellfun(@checked_ids, struct2cell(lists), 'UniformOutput', false);
    image_index = image_index(twinbench.internal.expand([], cellfun('length', lists)), 1);
    ids = vertcat(zeros(0, 1), lists{:});
end

function ids = checked_ids(ids)
    if ~twinbench.nlvd.internal.are_ids(ids)
        error('twinbench:nlvd:annotations', 'an id is not a whole number from 0 to %d', ...
              twinbench.nlvd.internal.id_limit() - 1);
    end
    ids = double(ids(:));
end
