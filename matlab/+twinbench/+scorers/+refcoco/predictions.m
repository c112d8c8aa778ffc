classdef predictions
    %PREDICTIONS Read one prediction's records into columns of boxes.

    methods (Static)

        function [boxes, answered, is_spoilt] = read_prediction(pred, truth, run)
            %READ_PREDICTION The boxes, and marks on the expressions that are answered or set aside.
            %   BOXES has a row for each usable box, by expression and then in file order: item (the
            %   expression's row), by_brackets and by_any (the four numbers; only an answer's can differ
            %   between the rules), score, own_format (a place in box_options.formats, or 0 for the
            %   option's), size, frame and answer (the text that the numbers were sought in, or empty). NaN
            %   is what is absent.
            %
            %   If TRUTH is [], each id that is given counts as an expression.
            [name, tree, listed] = deal('The list in memory', [], pred);
            if ischar(pred)
                [name, listed] = deal(pred, 1);
                tree = twinbench.formats.record_files.read_list(pred, run, true);
            end
            records = twinbench.formats.RecordList(tree, listed, name, 'record', 'refcoco:record', run, true);
            [item, count] = line_up(records, name, truth, run);
            % In memory [] is null, but as a record's boxes it is a detector's empty list.
            has_list = cellfun(@(one) isfield(one, 'boxes'), as_records(pred));
            boxes = boxes_of(records, has_list(:), run);
            own_format = own_formats(records);
            boxes.own_format = own_format(boxes.record, 1);
            boxes.item = item(boxes.record, 1);

            sizes = NaN(count, 2);
            if ~isempty(truth)
                sizes = truth.size;
            end
            has_box = ~isnan(boxes.by_brackets(:, 1)) | ~isnan(boxes.by_any(:, 1));
            image = boxes.item .* (has_box & records.sound(boxes.record, 1) & ~isempty(truth));
            % This sets aside the records that lack a size that box_scale needs.
            twinbench.kit.box_options.written_boxes(boxes.by_any, 'xyxy', records, boxes.record, sizes, ...
                                                    image, run);

            any_in = @(items) twinbench.core.groups.sum_by(items(items > 0), 1, count) > 0;
            boxes = twinbench.core.groups.take(boxes, boxes.item > 0 & records.sound(boxes.record, 1));
            has_scores = any_in(boxes.item(~isnan(boxes.score)));
            records.require(~isnan(boxes.score) | ~has_scores(boxes.item, 1), ...
                            'a score, as other boxes of its expression have one', boxes.record);

            % Dropping a bad record alone could move a better box of its expression to the front.
            [answered, is_spoilt] = deal(any_in(item), any_in(item(~records.sound)));
            [~, order] = sort(boxes.item);
            boxes = twinbench.core.groups.take(boxes, order(~is_spoilt(boxes.item(order, 1), 1), 1));
            is_later = twinbench.core.groups.opens_run(boxes.record) & ...
                ~twinbench.core.groups.opens_run(boxes.item);
            run.note('repeated-ids', is_later & isnan(boxes.score), boxes.record);

            boxes.size = sizes(boxes.item, :);
            stated = sides_of(records, 'image_size', boxes.record);
            boxes.size(isnan(boxes.size)) = stated(isnan(boxes.size));
            boxes.frame = sides_of(records, 'frame', boxes.record);
        end

    end
end

function cells = as_records(pred)
    % Each record in memory, or one value that stands for them all.
    cells = {pred};
    if iscell(pred) && ~isempty(pred)
        cells = pred;
    end
end

function [item, count] = line_up(records, name, truth, run)
    % Each record's expression or 0, and the number of expressions.
    count = records.count;
    if count > 0 && ~any(records.has('id') | records.has('image_id'))
        item = (1:count)';
        if isempty(truth)
            return
        elseif count ~= numel(truth.id)
            error('twinbench:refcoco:count', ...
                  ['%s has %s for %s. Records without an id pair with the ground truth by position, ', ...
                   'so give one for each expression, or give each an id.'], name, ...
                  twinbench.core.grammar.counted(count, 'record'), ...
                  twinbench.core.grammar.counted(numel(truth.id), 'expression'));
        end
        [~, item] = sort(truth.position);
        return
    end

    ids = twinbench.formats.record_fields.first_label(records, {'id', 'image_id'});
    has_id = ~cellfun('isempty', ids);
    records.require(has_id, 'an id that is text or a whole number, as others have one');
    if isempty(truth)
        wanted = twinbench.core.groups.unique_stable(ids(has_id, 1));
    else
        wanted = truth.id;
    end
    item = twinbench.formats.records.line_up(ids, wanted, run, 'unknown-ids', [], [], records.sound);
    [item, count] = deal(item(:), numel(wanted));
end

function boxes = boxes_of(records, has_list, run)
    % Each box's record, its numbers under both rules, its score and its answer, in file order.
    is_open = ~records.has('boxes');
    found = ranked_boxes(records, ~is_open);
    for key = {'bbox', 'box', 'pred_bbox'}
        here = twinbench.core.groups.where(is_open & records.has(key{1}));
        if ~isempty(here)
            [numbers, score] = deal(records.unchecked_matrix(key{1}, 4), records.unchecked_numbers('score'));
            records.require(all(isfinite(numbers(here, :)), 2), ['a ', key{1}, ' of 4 finite numbers'], here);
            holds = isfinite(score) | ~records.has('score');
            records.require(holds(here), 'a score that is a finite number', here);
            found = [found; here, numbers(here, :), numbers(here, :), score(here)]; %#ok<AGROW>
            is_open(here) = false;
        end
    end

    has_answer = records.has('answer');
    run.note('unread-answers', has_answer & ~is_open);
    records.require(~is_open | has_answer | has_list, ...
                    'one of the keys boxes, bbox, box, pred_bbox and answer');
    here = twinbench.core.groups.where(is_open & has_answer);
    texts = records.unchecked_texts('answer');
    is_text = twinbench.formats.record_fields.are_texts(records, 'answer');
    records.require(is_text(here), 'an answer that is text', here);
    [by_brackets, by_any] = twinbench.scorers.refcoco.answers.find_boxes(texts(here, 1));
    found = [found; here, by_brackets, by_any, NaN(size(here))];

    texts(~is_open) = {''};
    [record, order] = sort(found(:, 1));
    boxes = struct('record', record, 'by_brackets', found(order, 2:5), 'by_any', found(order, 6:9), ...
                   'score', found(order, 10), 'answer', {texts(record, 1)});
end

function found = ranked_boxes(records, has_boxes)
    % Rows of a record, the numbers once for each rule, and a score.
    [record, numbers, score, fits] = twinbench.formats.record_fields.scored_boxes(records);
    records.require(all(isfinite(numbers), 2), 'boxes to be a list of lists, each 4 finite numbers', record);
    fits(record(~isfinite(score))) = false;
    records.require(fits | records.are_empty('scores') | ~has_boxes, ...
                    'scores with a finite number for each of its boxes');
    found = [record, numbers, numbers, score];
end

function own = own_formats(records)
    own = zeros(records.count, 1);
    has_format = records.has('format');
    if any(has_format)
        formats = twinbench.kit.box_options.formats();
        [~, own] = ismember(records.unchecked_texts('format'), formats);
        records.require(own > 0 | ~has_format, ['its format to be one of ', strjoin(formats, ', ')]);
    end
end

function sides = sides_of(records, key, record)
    sides = twinbench.kit.box_options.known_sizes(records.unchecked_matrix(key, 2));
    sides = sides(record, :);
end
