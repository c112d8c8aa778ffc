classdef results
    %RESULTS Read detections from COCO JSON, a folder or a model's arrays, and find their images.
    %   The results have:
    %       truth          the ground truth, for YOLO with the images that only the prediction has
    %       given          a box list of the boxes as they were given
    %       image_row      for no image and then for each of given.images, the true image's row, or 0
    %       category_row   for no label and then for each of given.labels, the category's row, or 0
    %       written        the boxes in the terms of the box options
    %       box            [x, y, width, height] in the truth's units, or NaN for one that was set aside
    %       takes_options  whether the box options apply to this form

    methods (Static)

        function results = read_json_results(pred, truth, run)
            %READ_JSON_RESULTS Read a results list, an object with one as its annotations, or arrays by image.
            [records, source, is_by_image] = records_of(pred, run);
            [images, image] = records.labels('image_id');
            records.require(image > 0, 'an image_id that is a whole number or text');
            if is_by_image
                [record, given] = from_entries(pred, records, run);
                usual_format = 'xyxy';
            else
                [record, given, usual_format] = deal((1:records.count)', from_records(records), 'xywh');
            end
            [given.images, given.image] = deal(images, image(record, 1));
            results = with_images(given, source, truth, run);

            needs_pixels = any(strcmp(run.options.box_scale, {'pixels', 'unit-square'}));
            if strcmp(truth.form, 'yolo') && ~isempty(record) && needs_pixels
                refuse_without_pixels();
            end
            image = results.image_row(given.image + 1, 1);
            sizes = results.truth.images.size;
            results.written = twinbench.kit.box_options.written_boxes(given.numbers, usual_format, ...
                                                                      records, record, sizes, image, run);
            results.box = twinbench.kit.box_options.as_sized(results.written);
            is_usable = twinbench.formats.box_lists.are_usable(results.box);
            records.require(is_usable | isnan(given.numbers(:, 1)) | image == 0, ...
                            twinbench.kit.box_options.within_limit(), record);
            results.box(~is_usable, :) = NaN;
            results.category_row = category_rows(given.labels, truth.categories);
            results.takes_options = true;
        end

        function results = read_folder_results(folder, truth, run)
            %READ_FOLDER_RESULTS Read a VOC or a YOLO folder.
            if ~isempty(run.options.box_format) || ~strcmp(run.options.box_scale, 'pixels')
                error('twinbench:options:value', ...
                      ['box_format and box_scale are for JSON and arrays, and %s is a folder. ', ...
                       'Leave them out.'], folder);
            end
            found = twinbench.scorers.coco.truth.read_folder(folder, true, run);
            results = with_images(found.boxes, folder, truth, run);
            image = results.image_row(found.boxes.image + 1, 1);
            [sizes, box_format] = deal(ones(numel(image), 2), 'xyxy');
            if strcmp(found.form, 'yolo')
                box_format = 'cxcywh';
                sizes(image > 0, :) = results.truth.images.size(image(image > 0), :);
                lacking = find(~all(sizes > 0 & sizes < Inf, 2), 1);
                if ~isempty(lacking)
                    error('twinbench:coco:size', ...
                          'The ground truth has no width and height for image %s, which YOLO needs.', ...
                          truth.images.id{image(lacking)});
                end
            elseif strcmp(truth.form, 'yolo')
                refuse_without_pixels();
            end
            results.written = struct('numbers', found.boxes.numbers .* [sizes, sizes], 'size', sizes, ...
                                     'frame', sizes, 'box_format', box_format, 'box_scale', 'pixels');
            results.box = twinbench.scorers.coco.truth.sized_boxes(found, sizes);
            results.category_row = [0; folder_categories(found, truth)];
            results.takes_options = false;
        end

    end
end

function [records, source, is_by_image] = records_of(pred, run)
    [tree, list, source, noun] = deal([], pred, 'The prediction', 'detection');
    is_by_image = twinbench.formats.box_lists.is_by_image(pred);
    if ischar(pred)
        [tree, source] = deal(twinbench.formats.json_columns.read_columns(pred, run), pred);
        list = max(tree.member(1, 'annotations'), 1);
    elseif is_by_image
        noun = 'entry';
    elseif isscalar(pred) && isfield(pred, 'annotations')
        list = pred.annotations;
    end
    records = twinbench.formats.RecordList(tree, list, source, noun, 'coco:results', run, true, 'image_id');
    run.note('collapsed-lists', records.collapsed_lists());
end

function given = from_records(records)
    [given.labels, given.label] = records.labels('category_id');
    given.numbers = records.unchecked_matrix('bbox', 4);
    given.score = records.unchecked_numbers('score');
    if ~all(given.label)
        is_label = given.label > 0 | records.are_empty('category_id');
        records.require(is_label, 'a category_id that is a whole number or a name');
    end
    is_usable = twinbench.formats.box_lists.are_usable(given.numbers);
    records.require(is_usable, twinbench.formats.coco.bbox_rule());
    if ~all(isfinite(given.score))
        is_faulty = ~isfinite(given.score) & ~records.are_empty('score');
        records.require(~is_faulty, 'a score that is a finite number');
        given.score(is_faulty) = Inf;
    end
    given.numbers(~records.sound, :) = NaN;
end

function [record, given] = from_entries(pred, entries, run)
    found = twinbench.formats.box_lists.stacked(pred, entries, run);
    [record, given.numbers, given.score] = deal(found.entry, found.values(:, 1:4), found.values(:, 5));
    is_faulty = ~all(isfinite(found.values), 2);
    run.set_aside('coco:results', is_faulty & entries.sound(record, 1), found.fault_of);
    given.numbers(is_faulty, :) = NaN;
    given.score(~isfinite(given.score)) = Inf;
    [given.labels, given.label] = found.labels.labels('label');
end

function results = with_images(given, source, truth, run)
    [names, images] = deal(given.images, truth.images);
    counts = twinbench.core.groups.sum_by(given.image(given.image > 0), 1, numel(names));
    places = twinbench.formats.coco.find_named_images(names, counts, images.id, images.file_name, run);
    if ~isempty(images.id) && any(counts) && ~any(places)
        named = '';
        if ~isempty(images.file_name{1})
            named = [' (', images.file_name{1}, ')'];
        end
        error('twinbench:coco:noMatch', ...
              ['%s names no image of the ground truth: it has %s, and the ground truth %s%s. Check that ', ...
               'the two belong together.'], ...
              source, names{given.image(find(given.image, 1))}, images.id{1}, named);
    end
    if strcmp(truth.form, 'yolo') && ~all(places)
        others = unique(names(places == 0));
        run.note('unlabelled-images', numel(others), others);
        truth = twinbench.scorers.coco.truth.with_images(truth, others);
        names(places > 0) = images.id(places(places > 0));
        places = twinbench.formats.coco.places_among(names, truth.images.id);
    end
    results = struct('truth', truth, 'given', given, 'image_row', [0; places]);
end

function places = category_rows(labels, listed)
    % A label is an id, or else a name that is no number. Without one, a lone category is meant.
    places = twinbench.formats.coco.places_among(labels, twinbench.formats.text.spelt_numbers(listed.id));
    is_name = places == 0 & ~cellfun(@(label) all(label >= '0' & label <= '9'), labels);
    places(is_name) = twinbench.formats.coco.places_among(labels(is_name), listed.name);
    places = [isscalar(listed.id); places];
end

function places = folder_categories(found, truth)
    [labels, listed] = deal(found.boxes.labels, truth.categories);
    numbers = reshape(str2double(labels), [], 1);
    if strcmp(found.form, 'voc')
        places = twinbench.formats.coco.places_among(labels, listed.name);
    elseif ~truth.has_names
        places = twinbench.formats.coco.rows_of(numbers, listed.id);
    else
        if isempty(found.names)
            found.names = listed.name;
        end
        by_line = [twinbench.formats.coco.places_among(found.names, listed.name); 0];
        places = by_line(min(numbers + 1, numel(by_line)), 1);
    end
end

function refuse_without_pixels()
    error('twinbench:coco:size', ...
          ['A YOLO ground truth has no image sizes, so detections in pixels cannot be scored against ', ...
           'it. Give a YOLO folder, or JSON with a box_scale such as unit.']);
end
