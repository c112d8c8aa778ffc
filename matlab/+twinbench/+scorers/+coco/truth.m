classdef truth
    %TRUTH Read ground truth from COCO JSON, a VOC folder or a YOLO folder. It has:
    %       form         'json', 'voc', 'yolo', which has no pixels, or 'none'
    %       images       by rising id: id (as text), file_name ('' for none), size (width and height, or
    %                    NaN), and is_listed, which is false for one that only the prediction has
    %       categories   by rising id: id and name
    %       annotations  in file order: id (NaN for none), image and category (rows, or 0 if unlisted), box
    %                    (x, y, width, height), area, is_crowd, and is_flagged (as ignore or difficult)
    %       has_names    whether categories have more than their class numbers

    methods (Static)

        function truth = no_truth()
            %NO_TRUTH What stands for the ground truth in a check without labels.
            [none, marks, texts] = deal(zeros(0, 1), false(0, 1), cell(0, 1));
            truth = made('none', images_of(texts, texts, zeros(0, 2)), none, texts, ...
                         annotations_of(none, none, none, zeros(0, 4), none, marks, marks));
        end

        function truth = with_images(truth, names)
            %WITH_IMAGES Add images without boxes to a YOLO ground truth, where they need no file.
            [ids, order] = sort([truth.images.id; names(:)]);
            is_listed = order <= numel(truth.images.id);
            truth.images = images_of(ids, ids, ones(numel(ids), 2));
            truth.images.is_listed = is_listed;
            listed = find(is_listed);
            truth.annotations.image = listed(truth.annotations.image, 1);
        end

        function last = last_with_id(annotations)
            %LAST_WITH_ID For each true box, the row of the file's last one with its id.
            [ids, order] = sort(annotations.id);
            opens = twinbench.core.groups.opens_run(ids);
            lasts = order(circshift(opens, -1, 1));
            last = zeros(size(ids));
            last(order) = lasts(cumsum(opens));
        end

        function truth = read_json_truth(gt, run)
            %READ_JSON_TRUTH Read COCO JSON, or its content in memory.
            keys = {'images', 'categories', 'annotations'};
            nouns = {'image', 'category', 'annotation'};
            lone_keys = {'id', 'id', 'image_id'};
            [tree, source, lists] = twinbench.formats.coco.parts_of(gt, run);
            if ~isscalar(lists) || ~all(isfield(lists, keys))
                error('twinbench:coco:truth', ...
                      ['%s is not COCO ground truth: an object with images, categories and annotations. ', ...
                       'Check that it has not changed places with the results.'], source);
            end
            for k = 1:3
                lists.(keys{k}) = twinbench.formats.RecordList(tree, lists.(keys{k}), source, nouns{k}, ...
                                                               'coco:truth', run, false, lone_keys{k});
                run.note('collapsed-lists', lists.(keys{k}).collapsed_lists());
            end
            if lists.images.count == 0 || lists.categories.count == 0
                error('twinbench:coco:truth', '%s must list at least one image and one category.', source);
            end
            images = read_images(lists.images);
            [ids, names] = read_categories(lists.categories);
            truth = made('json', images, ids, names, read_annotations(lists.annotations, images, ids, run));
        end

        function truth = read_folder_truth(folder, run)
            %READ_FOLDER_TRUTH Read a VOC or a YOLO folder.
            found = twinbench.scorers.coco.truth.read_folder(folder, false, run);
            [boxes, names] = deal(found.boxes, found.names);
            if isempty(boxes.images) || numel(unique(boxes.images)) < numel(boxes.images)
                error('twinbench:coco:truth', ...
                      '%s must have one .xml or .txt file for each image, and no name twice.', folder);
            end
            [ids, order] = sort(boxes.images);
            file_name = cellfun(@(id) [id, '.', found.form], ids, 'UniformOutput', false);
            images = images_of(ids, file_name, found.size(order, :));
            image = twinbench.formats.coco.rows_of(boxes.image, order);

            ids_from_zero = NaN(size(image));
            if strcmp(found.form, 'voc')
                if isempty(names)
                    known = [run.entry.data.class_lists(:); {boxes.labels}];
                    names = known{find(cellfun(@(one) all(ismember(boxes.labels, one)), known), 1)};
                end
                category_id = (0:numel(names) - 1)';
                category = twinbench.formats.coco.places_among(boxes.labels, names);
                [~, by_image] = sort(image);
                ids_from_zero(by_image) = 0:numel(image) - 1;
            else
                numbers = reshape(str2double(boxes.labels), [], 1);
                category_id = (0:numel(names) - 1)';
                if isempty(names)
                    [category_id, names] = deal(numbers, boxes.labels);
                end
                category = twinbench.formats.coco.rows_of(numbers, category_id);
            end
            if isempty(names)
                error('twinbench:coco:truth', '%s has no box at all.', folder);
            end
            box = twinbench.scorers.coco.truth.sized_boxes(found, ones(numel(image), 2));
            annotations = annotations_of(ids_from_zero, image, category(boxes.label, 1), box, ...
                                         box(:, 3) .* box(:, 4), false(size(image)), found.is_difficult);
            truth = made(found.form, images, category_id, names, annotations);
            truth.has_names = strcmp(found.form, 'voc') || ~isempty(found.names);
        end

        function found = read_folder(folder, has_scores, run)
            %READ_FOLDER Read a folder of either side. The option names_file goes before its classes.txt.
            %   FOUND has form ('voc' or 'yolo'), boxes (a box list), the class names, which may be empty,
            %   each file's size, and is_difficult.
            names_file = char(run.options.names_file);
            paths = twinbench.formats.folders.list_files(folder, '.xml', 0, run);
            if ~isempty(paths)
                found.form = 'voc';
                [found.boxes, found.size, found.is_difficult] = ...
                    twinbench.formats.voc.read_voc(paths, has_scores, run);
            else
                [paths, names] = twinbench.formats.folders.list_files(folder, '.txt', 0, run);
                paths = paths(~strcmp(names, twinbench.formats.files.file_name(names_file)), 1);
                [paths, classes] = twinbench.formats.yolo.split_classes(paths);
                if isempty(paths) && isempty(classes) && ...
                        ~all(twinbench.formats.folders.is_litter(twinbench.core.paths.list_folder(folder)))
                    error('twinbench:coco:folder', ...
                          '%s has no .xml or .txt file of an image. Subfolders are not read.', folder);
                elseif isempty(names_file)
                    names_file = classes;
                end
                found = struct('form', 'yolo', 'boxes', twinbench.formats.yolo.read_yolo(paths, run), ...
                               'size', ones(numel(paths), 2));
                found.is_difficult = false(size(found.boxes.image));
            end
            found.names = cell(0, 1);
            if ~isempty(names_file)
                found.names = twinbench.formats.yolo.read_names(names_file, run);
            end
        end

        function boxes = sized_boxes(found, sizes)
            %SIZED_BOXES A folder's boxes as [x, y, width, height]. YOLO's need their images' n-by-2 SIZES.
            [near, far] = deal(found.boxes.numbers(:, 1:2), found.boxes.numbers(:, 3:4));
            if strcmp(found.form, 'voc')
                boxes = [near, far - near];
            else
                boxes = [(near - far / 2) .* sizes, far .* sizes];
            end
        end

    end
end

function truth = made(form, images, category_id, names, annotations)
    categories = struct('id', category_id, 'name', {names});
    truth = struct('form', form, 'images', images, 'categories', categories, 'annotations', annotations, ...
                   'has_names', true);
end

function images = images_of(id, file_name, sizes)
    images = struct('id', {id}, 'file_name', {file_name}, 'size', sizes, 'is_listed', true(size(id)));
end

function annotations = annotations_of(varargin)
    names = {'id', 'image', 'category', 'box', 'area', 'is_crowd', 'is_flagged'};
    annotations = cell2struct(varargin, names, 2);
end

function images = read_images(records)
    [texts, place] = records.labels('id');
    records.require(place > 0, 'an id that is a whole number or text');
    is_text = isnan(records.unchecked_numbers('id'));
    records.require(is_text == is_text(1), 'an id of the first one''s type, number or text');
    records.require(twinbench.core.groups.is_first(place), 'an id of its own');
    % The labels of one type are sorted.
    [~, order] = sort(place);
    sizes = [records.unchecked_numbers('width'), records.unchecked_numbers('height')];
    file_name = records.unchecked_texts('file_name');
    images = images_of(texts, file_name(order), sizes(order, :));
end

function [ids, names] = read_categories(records)
    ids = records.ids('id', true);
    [texts, place] = records.labels('name');
    names = twinbench.formats.text.spelt_numbers(ids);
    names(place > 0) = texts(place(place > 0));
    [~, ~, code] = unique(names);
    records.require(twinbench.core.groups.is_first(code), 'a name of its own');
    [ids, order] = sort(ids);
    names = names(order);
end

function annotations = read_annotations(records, images, category_id, run)
    [texts, place] = records.labels('image_id');
    records.require(place > 0, 'an image_id that is a whole number or text');
    category = twinbench.formats.coco.rows_of(records.ids('category_id'), category_id);
    box = records.unchecked_matrix('bbox', 4);
    records.require(twinbench.formats.box_lists.are_usable(box), twinbench.formats.coco.bbox_rule());
    areas = records.numbers('area', NaN);
    run.note('no-area', isnan(areas));
    areas(isnan(areas)) = box(isnan(areas), 3) .* box(isnan(areas), 4);
    image = twinbench.formats.coco.places_among(texts, images.id);
    annotations = annotations_of(records.unchecked_ids('id'), image(place, 1), category, box, areas, ...
                                 flags_of(records, 'iscrowd'), flags_of(records, 'ignore'));
end

function is_set = flags_of(records, key)
    % Text counts only as digits, so that "true" cannot pass for a flag that is not set.
    number = records.unchecked_ids(key);
    [~, place] = records.labels(key);
    records.require(~(place > 0 & isnan(number)), ['0 or 1 as ', key]);
    is_set = records.are_set(key) | number > 0;
end
