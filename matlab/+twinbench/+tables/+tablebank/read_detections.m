function found = read_detections(pred, notes)
    %READ_DETECTIONS A COCO results list, or a struct array with image_id, boxes and scores.
    %   FOUND has the columns image_id, box (x1, y1, x2, y2) and score, in file order.

    tree = [];
    list = pred;
    found.source = 'The prediction';
    if ischar(pred)
        found.source = pred;
        tree = twinbench.internal.JsonTree(pred, notes);
        list = 1;
    end
    records = twinbench.tables.tablebank.Records(tree, list, found.source, 'detection', 'results');
    found.image_id = records.ids('image_id');
    if all(isfield(pred, {'boxes', 'scores'}))
        [found.image_id, box, found.score] = from_pages(pred, found.image_id);
    else
        box = records.bboxes((1:records.count)');
        found.score = records.numbers('score', 1);
    end
    % Detectors give single precision, which decides how 29.9999999 is truncated.
    found.box = double(single(box));
end

function [image_id, box, score] = from_pages(pages, image_id)
    parts = cell(numel(pages), 1);
    for k = 1:numel(pages)
        source = sprintf('The entry for image %d', image_id(k));
        parts{k} = twinbench.tables.tablebank.as_records(pages(k).boxes, pages(k).scores, ...
                                                         source, 'results');
    end
    counts = cellfun('size', parts, 1);
    image_id = image_id(twinbench.internal.expand(counts, counts), 1);
    records = vertcat(zeros(0, 5), parts{:});
    box = [records(:, 1:2), records(:, 1:2) + records(:, 3:4)];
    score = records(:, 5);
end
