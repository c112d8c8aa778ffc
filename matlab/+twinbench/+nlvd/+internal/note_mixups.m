function note_mixups(results, truth, notes)
    %NOTE_MIXUPS Notes on boxes that were probably written in another convention.
    %   It judges the first box of each line; unless TRUTH is [], of each line that answers a
    %   positive query.

    most_boxes = 20000;
    fewest_boxes = 5;
    used = results.line_box_count > 0;
    if ~isempty(truth)
        [~, image_index] = ismember(results.block_image, truth.images);
        query = (image_index(results.line_block, 1) - 1) * twinbench.nlvd.internal.id_limit() + ...
            results.line_text;
        [positive, place] = ismember(query, truth.positive);
        used = used & positive;
    end
    line = find(used, most_boxes);
    total = numel(line);
    if total < fewest_boxes
        return
    end
    box_start = twinbench.internal.starts_of(results.line_box_count);
    boxes = results.boxes(box_start(line), :);

    % Fractions of the image lie in 0..1, or in 1..2 once Python's writer has added 1.
    tiny = nnz(all(boxes >= 0 & boxes <= 2, 2));
    inverted = nnz(any(boxes(:, 3:4) < boxes(:, 1:2), 2) & all(boxes(:, 3:4) > 0, 2));
    if tiny >= 0.9 * total
        notes.add('unit-coordinates', tiny, 'total', total);
    elseif inverted >= max(0.2 * total, fewest_boxes)
        notes.add('sizes-as-corners', inverted, 'total', total);
    elseif ~isempty(truth)
        [box, true_box] = twinbench.internal.expand(truth.box_start(place(line)), ...
                                                    truth.box_count(place(line)));
        note_other_readings(boxes(box, :), truth.boxes(true_box, :), notes);
    end
end

function note_other_readings(boxes, true_boxes, notes)
    hits = @(predicted, against) nnz(twinbench.internal.pixel_iou(predicted, against) >= 0.5);
    swapped = boxes(:, [2, 1, 4, 3]);
    unrelated = circshift(true_boxes, floor(size(true_boxes, 1) / 2), 1);
    given = hits(boxes, true_boxes);
    if twinbench.internal.reads_better(hits(swapped, true_boxes), given, hits(swapped, unrelated))
        notes.add('swapped-axes', hits(swapped, true_boxes), 'given', given);
    end

    % A detector's own bias hides a shift of one pixel, so only exact copies are evidence.
    exact = @(shift) nnz(all(boxes + shift == true_boxes, 2));
    for shift = [1, -1]
        if twinbench.internal.reads_better(exact(shift), exact(0), exact(-shift))
            notes.add('off-by-one', exact(shift), 'given', exact(0), 'shift', shift);
        end
    end
end
