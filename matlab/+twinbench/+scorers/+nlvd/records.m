classdef records
    %RECORDS Read a prediction of JSON records as the lines of a result file.

    methods (Static)

        function answer = are_records(pred)
            %ARE_RECORDS Tell records from a result file by how the text opens, and else by the file's name.
            if ~ischar(pred)
                answer = any(have_field(pred, 'text_id')) && ~isfield(pred, 'text_ids');
                return
            end
            [name, opening, opening_bytes] = deal(lower(pred), '', 4096);
            % A pipe can be read only once, and a large result file should not be unpacked twice.
            if isfile(pred) && ~endsWith(name, '.txt.gz')
                reader = twinbench.formats.ChunkReader(pred, [], 2^20);
                chunk = reader.next();
                opening = char(min(chunk(1:min(end, opening_bytes)), 127));
            end
            has = @(pattern) ~isempty(regexp(opening, pattern, 'once'));
            endings = {'.json', '.jsonl', '.json.gz', '.jsonl.gz'};
            is_named = any(cellfun(@(ending) endsWith(name, ending), endings));
            answer = has('^\s*(\[\s*)?\{\s*"') || (is_named && ~has('(^|\n)[0-9]+[ \t]*:'));
        end

        function batch = record_batch(pred, truth, run)
            %RECORD_BATCH A block for each image and its lines, both in the order of their first records.
            %   A record with boxes is a line, as level 0 may ask a text id several times. The records of
            %   one query that have a single bbox make a line together.
            limit = twinbench.scorers.nlvd.ids.id_limit();
            no_id = twinbench.scorers.nlvd.batches.no_id();
            [name, tree, listed] = deal('The list in memory', [], pred);
            if ischar(pred)
                [name, listed] = deal(pred, 1);
                tree = twinbench.formats.record_files.read_list(pred, run, true);
            elseif run.is_check && ~run.notes.collects_faults
                % An Evaluator keeps one element for each image, so it would lose all other records.
                error('twinbench:nlvd:prediction', ...
                      'A batch needs one element for each image: image_id, text_ids and boxes_and_scores.');
            end
            records = twinbench.formats.RecordList(tree, listed, name, 'record', 'nlvd:record', run, true);
            [image, text] = ids_of(records, name);
            [images, block] = twinbench.core.groups.unique_stable(image);
            % In memory [] is null, but as a record's boxes it is a detector's empty list.
            is_list = records.has('boxes') | (have_field(pred, 'boxes') & ~records.has('bbox'));
            keys = block * limit + text;
            is_alone = is_list | text == no_id;
            keys(is_alone) = -find(is_alone);
            [~, line] = twinbench.core.groups.unique_stable(keys);

            boxes = boxes_of(records, is_list, run);
            [~, order] = sortrows([block(boxes.record, 1), line(boxes.record, 1)]);
            boxes = twinbench.core.groups.take(boxes, order);
            record = boxes.record;
            written = twinbench.kit.box_options.written_boxes(boxes.numbers, 'xyxy', records, record, ...
                                                              [0, 0], ones(size(record)), run);
            values = file_rows(written, boxes.scores, records, record);

            leaders = twinbench.core.groups.where(twinbench.core.groups.is_first(line));
            count = twinbench.core.groups.sum_by(line(record), 1, numel(leaders));
            if ~isempty(truth)
                query = (twinbench.core.groups.find_sorted(image, truth.images) - 1) * limit + text;
                query(text == no_id) = -1;
                note_single_lines(query(leaders), truth, run);
                first = twinbench.core.groups.where(twinbench.core.groups.opens_run(line(record)) & ...
                                                    ~isnan(boxes.numbers(:, 1)));
                note_mixup(written, first, query(record(first), 1), records, record, truth, run);
            end

            % A stable sort puts each header before its lines.
            [~, order] = sort([(1:numel(images))'; block(leaders)]);
            [ids, count] = deal([images; text(leaders)], [zeros(size(images)); count]);
            count = count(order);
            batch = struct('is_header', order <= numel(images), 'ids', ids(order), 'box_count', count, ...
                           'scores', values(:, 5));
            batch.rows_of = @(lines) twinbench.scorers.nlvd.batches.rows_in_table(values, count, lines);
        end

    end
end

function marks = have_field(pred, name)
    % A mark for each record of a cell, or one for a whole struct array.
    marks = isfield(pred, name);
    if iscell(pred)
        marks = cellfun(@(one) isfield(one, name), pred(:));
    end
end

function [image, text] = ids_of(records, name)
    % A record without an image id is a line without a text id, in the image of the one before.
    an_id = sprintf('that is a whole number from 0 to %d', twinbench.scorers.nlvd.ids.id_limit() - 1);
    [image, text] = deal(records.unchecked_ids('image_id'), records.unchecked_ids('text_id'));
    has_image = twinbench.scorers.nlvd.ids.id_marks(image);
    records.require(has_image, ['an image_id ', an_id]);
    records.require(twinbench.scorers.nlvd.ids.id_marks(text), ['a text_id ', an_id]);
    if ~any(records.sound)
        error('twinbench:nlvd:noMatch', ...
              '%s has no record with an image_id and a text_id that are whole numbers.', name);
    end
    image = image(max(cummax((1:numel(image))' .* has_image, 1), find(has_image, 1)));
    text(~records.sound) = twinbench.scorers.nlvd.batches.no_id();
end

function boxes = boxes_of(records, is_list, run)
    % Each box's record, its numbers and its score. A bad box has NaN for its numbers.
    [owner, listed, scores] = twinbench.formats.record_fields.scored_boxes(records);
    [one_box, one_score] = deal(records.unchecked_matrix('bbox', 4), records.unchecked_numbers('score'));
    record = [owner; twinbench.core.groups.where(~is_list)];
    [numbers, scores] = deal([listed; one_box(~is_list, :)], [scores; one_score(~is_list, 1)]);
    has_score = (is_list & records.has('scores')) | (~is_list & records.has('score'));
    is_usable = twinbench.formats.box_lists.are_usable(numbers);
    run.note('no-scores', is_usable & ~has_score(record, 1));
    scores(is_usable & ~has_score(record, 1)) = 1;
    records.require(is_usable, 'boxes, or one bbox, of four finite numbers within 1e9', record);
    records.require(isfinite(scores), 'one finite score for each box', record);
    numbers(~(is_usable & isfinite(scores)), :) = NaN;
    boxes = struct('record', record, 'numbers', numbers, 'scores', scores);
end

function values = file_rows(written, scores, records, record)
    % Turn edges counted from 0 into the 1-based first and last pixels between them.
    steps_in_a_pixel = 1e6;
    corners = twinbench.kit.box_options.as_corners(written);
    is_usable = twinbench.formats.box_lists.are_usable(corners);
    records.require(is_usable, twinbench.kit.box_options.within_limit(), record);
    % Six decimals undo the noise of scaling, which would decide an IoU that is on a threshold.
    corners = floor((corners + [1, 1, 0, 0]) * steps_in_a_pixel + 0.5);
    values = [corners(:, [2, 1, 4, 3]) / steps_in_a_pixel, scores];
    values(~is_usable, :) = twinbench.scorers.nlvd.batches.wrong_rows(scores(~is_usable));
end

function note_single_lines(query, truth, run)
    [distinct, ~, place] = unique(query(ismember(query, truth.repeats)));
    run.note('unrepeated-queries', twinbench.core.groups.sum_by(place, 1, numel(distinct)) == 1);
end

function note_mixup(written, first, query, records, record, truth, run)
    % Judge the FIRST box of each positive query's line.
    place = twinbench.core.groups.find_sorted(query, truth.positive);
    kept = twinbench.core.groups.where(place > 0);
    kept = kept(1:min(end, twinbench.scorers.nlvd.results.sampled_lines()), 1);
    [first, place] = deal(first(kept, 1), place(kept, 1));
    image = floor(query(kept, 1) / twinbench.scorers.nlvd.ids.id_limit()) + 1;
    [box, row] = twinbench.core.groups.expand(truth.box_start(place), truth.box_count(place));
    stated = records.unchecked_matrix('image_size', 2);
    [stated, sizes] = deal(stated(record(first), :), twinbench.scorers.nlvd.mixups.image_sizes(truth, image));
    sizes(stated > 0) = stated(stated > 0);
    codes = {'swapped-axes'; 'sizes-as-corners'; 'corners-as-sizes'; 'box-format'; 'flipped-y'; 'box-scale'};
    codes(:, 2) = {'box-options'};
    sample = twinbench.kit.box_options.rows_of(written, first);
    true_boxes = truth.boxes(row, [2, 1, 4, 3]) - [1, 1, 0, 0];
    twinbench.kit.box_options.note_mixup(sample, (1:numel(first))', true_boxes, box, sizes(box, :), ...
                                         image(box, 1), [], codes, run);
end
