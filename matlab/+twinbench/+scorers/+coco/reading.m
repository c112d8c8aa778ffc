classdef reading
    %READING Read both sides, in any of their forms, into the detections and truths that are scored.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read COCO JSON, a VOC folder or a YOLO folder. See also twinbench.scorers.coco.truth.
            if ischar(gt) && isfolder(gt)
                truth = twinbench.scorers.coco.truth.read_folder_truth(gt, run);
            else
                truth = twinbench.scorers.coco.truth.read_json_truth(gt, run);
            end
            run.note('unknown-annotations', truth.annotations.image == 0 | truth.annotations.category == 0);
            run.note('empty-truths', any(truth.annotations.box(:, 3:4) <= 0, 2));
        end

        function data = read(pred, run)
            %READ Read the detections, and keep those of the truth's images and of the chosen categories.
            %   DATA has truth, is_chosen for its categories, answered, and pred: the rows image and category,
            %   box as [x, y, width, height], and score. A detection that was set aside has a box of NaN, and
            %   an infinite score if its own is of no use.
            if numel(run.options.max_dets) ~= 3 || ~issorted(run.options.max_dets)
                error('twinbench:options:value', ...
                      'The option max_dets must be three rising whole numbers, such as 1,10,100.');
            end
            truth = run.truth();
            if isempty(truth)
                truth = twinbench.scorers.coco.truth.no_truth();
            end
            is_chosen = chosen_categories(truth.categories, run);
            if ischar(pred) && isfolder(pred)
                results = twinbench.scorers.coco.results.read_folder_results(pred, truth, run);
            else
                results = twinbench.scorers.coco.results.read_json_results(pred, truth, run);
            end
            given = results.given;
            found = struct('image', results.image_row(given.image + 1, 1), ...
                           'category', results.category_row(given.label + 1, 1), ...
                           'box', results.box, 'score', given.score);
            [is_sound, lacks_score] = deal(~isnan(given.numbers(:, 1)), isnan(given.score));
            found.score(lacks_score) = 1;
            run.note('no-detections', isempty(found.image));
            codes = {'no-scores', 'missing-scores'};
            run.note(codes{1 + any(is_sound & ~lacks_score)}, is_sound & lacks_score);
            run.note('no-category', is_sound & given.label == 0);
            run.note('empty-boxes', any(found.box(:, 3:4) <= 0, 2));

            answered = true(numel(unique(given.images)), 1);
            if run.has_labels()
                run.note('unknown-images', is_sound & found.image == 0, @(k) given.images{given.image(k)});
                note_unknown_categories(results, is_sound & found.image > 0, found.category, run);
                twinbench.scorers.coco.mixups.note_mixups(results, found.image, found.score, run);
                answered = ismember((1:numel(results.truth.images.id))', results.image_row);
            end
            is_kept = found.image > 0 & ismember(found.category, find(is_chosen));
            data = struct('truth', results.truth, 'is_chosen', is_chosen, 'answered', answered, ...
                          'pred', twinbench.core.groups.take(found, is_kept));
        end

        function parts = fingerprint(data)
            %FINGERPRINT The listed images, the categories, and each image's true boxes in file order.
            [images, categories] = deal(data.truth.images, data.truth.categories);
            boxes = data.truth.annotations;
            repeated = boxes.id(twinbench.scorers.coco.truth.last_with_id(boxes) ~= (1:numel(boxes.id))', 1);
            [~, order] = sort(boxes.image);
            boxes = twinbench.core.groups.take(boxes, order);
            counts = twinbench.core.groups.sum_by(boxes.image(boxes.image > 0), 1, numel(images.id));
            kind = (boxes.category - 1) * 8 + boxes.is_crowd + 2 * boxes.is_flagged + 4 * (boxes.id == 0);
            scales = [100, 1e6];
            box = boxes.box * scales(1 + strcmp(data.truth.form, 'yolo'));
            parts = {images.id(images.is_listed), categories.id, categories.name, ...
                     counts(images.is_listed), kind, box, boxes.area, repeated};
        end

    end
end

function is_chosen = chosen_categories(listed, run)
    words = run.options.categories;
    is_chosen = true(size(listed.id));
    if isempty(words) || isempty(listed.id)
        return
    end
    places = twinbench.formats.coco.places_among(words, listed.name);
    by_id = twinbench.formats.coco.places_among(words, twinbench.formats.text.spelt_numbers(listed.id));
    places(places == 0) = by_id(places == 0);
    if ~all(places)
        error('twinbench:options:value', ...
              'The ground truth has no category %s. %s Give names or ids in categories.', ...
              words{find(~places, 1)}, listing(listed));
    end
    is_chosen = ismember((1:numel(listed.id))', places);
end

function note_unknown_categories(results, is_judged, category, run)
    is_unknown = is_judged & category == 0;
    labels = [{'none'}; results.given.labels];
    label_of = @(row) labels{results.given.label(row) + 1};
    if any(is_unknown) && isequal(is_unknown, is_judged)
        error('twinbench:coco:noMatch', ...
              ['No detection has a category of the ground truth: the first has %s. %s Check whether the ', ...
               'ids are off by one. For a YOLO folder, give its classes in names_file.'], ...
              label_of(find(is_unknown, 1)), listing(results.truth.categories));
    end
    run.note('unknown-categories', is_unknown, label_of);
end

function text = listing(listed)
    named = cellfun(@(id, name) sprintf('%d (%s)', id, name), num2cell(listed.id), listed.name, ...
                    'UniformOutput', false);
    text = sprintf('Its categories are: %s.', twinbench.formats.coco.shortened(named));
end
