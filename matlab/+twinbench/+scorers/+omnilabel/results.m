classdef results
    %RESULTS Read a prediction, in either form, into a row for each box and label.

    methods (Static)

        function results = read_results(pred, run)
            %READ_RESULTS Read a list of records, or a model's arrays by image.
            %   RESULTS has the records, with image_id and has_image for each, and their usual_format. For
            %   each detection it has its record, label_id, four numbers and score.
            %
            %   A detection that is set aside stays as a false one, since leaving it out would raise the
            %   score: its numbers are NaN, and its score is infinite if its own is of no use.
            is_by_image = twinbench.formats.box_lists.is_by_image(pred);
            if is_by_image
                records = twinbench.formats.RecordList([], pred, 'The prediction', 'entry', ...
                                                       'omnilabel:record', run, true);
            else
                records = twinbench.formats.records.read(pred, 'prediction', run, true);
            end
            image_id = records.ids('image_id');
            has_image = records.sound;
            if is_by_image
                results = from_entries(pred, records, run);
            else
                results = from_records(records, run);
            end
            if ischar(pred)
                for key = {'description_ids', 'scores'}
                    run.note('collapsed-lists', ~isnan(records.unchecked_numbers(key{1})));
                end
            end
            [results.records, results.image_id, results.has_image] = deal(records, image_id, has_image);
        end

    end
end

function results = from_records(records, run)
    [label_id, counts] = twinbench.formats.record_fields.id_lists(records, 'description_ids');
    record = twinbench.core.groups.expand(counts, counts);
    numbers = records.unchecked_matrix('bbox', 4);
    records.require(twinbench.formats.box_lists.are_usable(numbers), twinbench.formats.coco.bbox_rule());

    [given, lengths] = twinbench.formats.record_fields.number_lists(records, 'scores');
    [has_scores, fits] = deal(records.has('scores'), lengths == counts);
    score = ones(size(record));
    score(has_scores(record)) = Inf;
    score(fits(record)) = given(fits(twinbench.core.groups.expand(lengths, lengths)));
    records.require(fits | ~has_scores, 'as many scores as description_ids');
    records.require(isfinite(score), 'scores that are finite numbers', record);
    score(~isfinite(score)) = Inf;
    numbers(~records.sound, :) = NaN;
    lacks_score = records.sound & ~has_scores;
    run.note('missing-scores', lacks_score(record) & ~isempty(given));
    run.note('no-scores', lacks_score(record) & isempty(given));
    results = struct('usual_format', 'xywh', 'record', record, 'label_id', label_id, ...
                     'numbers', numbers(record, :), 'score', score);
end

function results = from_entries(pred, entries, run)
    found = twinbench.formats.box_lists.stacked(pred, entries, run);
    [numbers, score] = deal(found.values(:, 1:4), found.values(:, 5));
    is_faulty = ~all(isfinite(found.values), 2);
    run.set_aside('omnilabel:record', is_faulty & entries.sound(found.entry, 1), found.fault_of);
    numbers(is_faulty, :) = NaN;
    score(~isfinite(score)) = Inf;
    label_id = found.labels.unchecked_ids('label');
    kept = ~isnan(label_id);
    entries.require(kept | is_faulty, 'labels: a description id for each box', found.entry);
    results = struct('usual_format', 'xyxy', 'record', found.entry(kept, 1), ...
                     'label_id', label_id(kept, 1), 'numbers', numbers(kept, :), 'score', score(kept, 1));
end
