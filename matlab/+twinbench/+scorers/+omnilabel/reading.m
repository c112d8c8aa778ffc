classdef reading
    %READING Read both sides, and keep the detections that belong to a pair.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read OmniLabel's JSON, or its content in memory.
            truth = twinbench.scorers.omnilabel.truth.truth_of(gt, run);
        end

        function data = read(pred, run)
            %READ Read the prediction, and find each detection's pair.
            %   DATA has the truth, and each detection's pair, box (x, y, width, height) and score. In a
            %   check without labels it has only answered.
            truth = run.truth();
            results = twinbench.scorers.omnilabel.results.read_results(pred, run);
            [records, record] = deal(results.records, results.record);
            run.note('no-detections', isempty(record) && all(records.sound));
            if isempty(truth)
                data.answered = true(numel(unique(results.image_id(results.has_image))), 1);
                return
            end

            image = twinbench.core.groups.find_sorted(results.image_id, truth.image_id) .* results.has_image;
            answered = twinbench.core.groups.sum_by(image(image > 0), 1, numel(truth.image_id)) > 0;
            run.note('unanswered-images', ~answered & any(answered), truth.image_id);
            image = image(record, 1);
            label = twinbench.formats.coco.rows_of(results.label_id, truth.labels.id);
            pair = twinbench.scorers.omnilabel.truth.pairs_of(image, label, numel(truth.labels.id), ...
                                                              truth.pairs);
            note_strays(results, image, pair, run);

            written = twinbench.kit.box_options.written_boxes(results.numbers, results.usual_format, ...
                                                              records, record, truth.size, image, run);
            box = twinbench.kit.box_options.as_sized(written);
            is_usable = twinbench.formats.box_lists.are_usable(box);
            is_known_bad = isnan(results.numbers(:, 1)) | image == 0;
            records.require(is_usable | is_known_bad, twinbench.kit.box_options.within_limit(), record);
            box(~is_usable, :) = NaN;
            run.note('empty-boxes', box(:, 3) <= 0 | box(:, 4) <= 0);
            twinbench.scorers.omnilabel.mixups.note_mixups(results, written, box, image, pair, truth, run);
            kept = pair > 0;
            data = struct('truth', truth, 'pair', pair(kept, 1), 'box', box(kept, :), ...
                          'score', results.score(kept, 1), 'answered', answered);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The images, the labels, their pairs, and the true boxes in hundredths of a pixel.
            %   Pairs count from 0 here, as they do in Python.
            [truth, boxes] = deal(data.truth, data.truth.boxes);
            flags = boxes.is_crowd + 2 * boxes.is_zero + 4 * boxes.is_repeat;
            parts = {truth.image_id, truth.labels.id, truth.labels.kind, truth.pairs - 1, ...
                     truth.mentions, boxes.pair - 1, flags, 100 * boxes.box};
        end

    end
end

function note_strays(results, image, pair, run)
    is_sound = results.records.sound;
    name = @(row) sprintf('image %d with description %d', results.image_id(results.record(row)), ...
                          results.label_id(row));
    is_stray = is_sound(results.record, 1) & pair == 0;
    if ~any(pair) && (~isempty(pair) || ~all(is_sound))
        first = '';
        if any(is_stray)
            first = ['; the first is for ', name(find(is_stray, 1))];
        end
        error('twinbench:omnilabel:noMatch', ...
              ['No detection is for an image of the ground truth and its label space%s. Each needs an ', ...
               'image_id and description_ids: the ground truth''s ids, as numbers without quotes. ', ...
               'A check lists any faulty records.'], first);
    end
    run.note('unknown-images', is_stray & image == 0, name);
    run.note('outside-label-space', is_stray & image > 0, name);
end
