function records = as_records(boxes, scores, source, cause)
    %AS_RECORDS One page's boxes (x1, y1, x2, y2) and scores as rows (x, y, width, height, score).

    sound = twinbench.tables.tablebank.are_boxes(boxes) && isnumeric(scores) && ...
        isreal(scores) && numel(boxes) == 4 * numel(scores) && all(isfinite(scores(:)));
    if sound
        records = [reshape(double(boxes), [], 4), double(scores(:))];
        records(:, 3:4) = records(:, 3:4) - records(:, 1:2);
    end
    if ~sound || ~twinbench.tables.tablebank.are_boxes(records(:, 1:4))
        error(['twinbench:tablebank:', cause], ...
              '%s must be boxes, as n rows (x1, y1, x2, y2), and n scores, all finite.', source);
    end
end
