function found = read_detections(pred, run)
    %READ_DETECTIONS A COCO results list, or a struct array with image_id, boxes and scores.
    %   FOUND has the columns image_id, box (x1, y1, x2, y2) and score, in file order. FOUND.named
    %   has the image id of each sound record, also of a page that is given with no boxes, and
    %   FOUND.is_empty says that there was no record at all.

    tree = [];
    list = pred;
    found.source = 'The prediction';
    if ischar(pred)
        found.source = pred;
        tree = twinbench.formats.JsonTree(pred, run);
        list = 1;
    end
    is_by_page = all(isfield(pred, {'boxes', 'scores'}));
    nouns = {'detection', 'entry'};
    records = twinbench.tables.tablebank.Records(tree, list, found.source, ...
                                                 nouns{1 + is_by_page}, 'results', run);
    named = reshape(records.ids('image_id'), [], 1);
    if is_by_page
        [found.image_id, values, sound] = from_pages(pred, named, records.sound, run);
    else
        values = [records.bboxes((1:records.count)'), reshape(records.numbers('score', 1), [], 1)];
        sound = records.sound;
        values = values(sound, :);
        found.image_id = named(sound, 1);
    end
    found.is_empty = isempty(named);
    found.named = named(sound, 1);
    % Detectors give single precision, which decides how 29.9999999 is truncated.
    found.box = double(single(values(:, 1:4)));
    found.score = values(:, 5);
end

function [image_id, values, sound] = from_pages(pages, image_id, sound, run)
    parts = cell(numel(pages), 1);
    for k = twinbench.core.groups.where(sound)'
        source = sprintf('The entry for image %d', image_id(k));
        try
            parts{k} = twinbench.tables.tablebank.as_records(pages(k).boxes, pages(k).scores, ...
                                                             source, 'results');
        catch failure
            run.refuse_error(failure);
            sound(k) = false;
        end
    end
    counts = cellfun('size', parts, 1);
    image_id = image_id(twinbench.core.groups.expand(counts, counts), 1);
    values = vertcat(zeros(0, 5), parts{:});
    values(:, 3:4) = values(:, 1:2) + values(:, 3:4);
end
