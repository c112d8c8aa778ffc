classdef truth
    %TRUTH The ground truth as columns.
    %   A label is a category or a description, and a pair is an image with one label of its label space.
    %   A pair is the one number (image - 1) * label count + label, of their rows, so rising pairs are in
    %   the order that decides ties.

    methods (Static)

        function truth = truth_of(gt, run)
            %TRUTH_OF Read OmniLabel's JSON, or its content. A check can do without the annotations.
            %   TRUTH has these fields:
            %       image_id, size  the images by rising id, with their width and height or NaN
            %       file_name       theirs, or empty
            %       labels          id, text and kind: 0 for a category, and 1 to 3 for ever more words
            %       pairs           rising; nothing more is kept of those without a truth or a detection
            %       boxes           by rising pair, a row for each label that an annotation names within
            %                       its label space: pair, box (x, y, width, height), is_crowd, is_zero
            %                       (the annotation has the id 0) and is_repeat (it named this label before)
            %       mentions        how often the annotations of listed images name each label
            [images, descriptions, annotations] = lists_of(gt, run);
            [truth.image_id, by_id] = sort(images.ids('id', true));
            sizes = [images.unchecked_numbers('width'), images.unchecked_numbers('height')];
            truth.size = sizes(by_id, :);
            file_names = images.unchecked_texts('file_name');
            truth.file_name = file_names(by_id);
            truth.labels = labels_of(descriptions);
            truth.pairs = label_spaces(descriptions, truth.image_id, run);

            image = twinbench.core.groups.find_sorted(annotations.ids('image_id'), truth.image_id);
            [box, own_id] = deal(annotations.unchecked_matrix('bbox', 4), annotations.unchecked_ids('id'));
            annotations.require(twinbench.formats.box_lists.are_usable(box), ...
                                twinbench.formats.coco.bbox_rule());
            annotations.require(~isnan(own_id) | annotations.are_empty('id'), 'a whole number as its id');
            annotations.require(cellfun('isempty', annotations.unchecked_texts('iscrowd')), ...
                                'an iscrowd of 0 or 1, without quotes');
            [named, counts] = twinbench.formats.record_fields.id_lists(annotations, 'description_ids');
            owner = twinbench.core.groups.expand(counts, counts);
            [image, label] = deal(image(owner, 1), twinbench.formats.coco.rows_of(named, truth.labels.id));
            pair = twinbench.scorers.omnilabel.truth.pairs_of(image, label, descriptions.count, truth.pairs);
            run.note('unasked-truths', pair == 0);
            is_listed = label > 0 & image > 0;
            truth.mentions = twinbench.core.groups.sum_by(label(is_listed), 1, descriptions.count);

            [pair, order] = sort(pair);
            [owner, label] = deal(owner(order(pair > 0), 1), label(order(pair > 0), 1));
            is_crowd = annotations.are_set('iscrowd');
            is_repeat = ~twinbench.core.groups.is_first(owner * descriptions.count + label);
            truth.boxes = struct('pair', pair(pair > 0, 1), 'box', box(owner, :), ...
                                 'is_crowd', is_crowd(owner, 1), 'is_zero', own_id(owner, 1) == 0, ...
                                 'is_repeat', is_repeat);
            run.note('empty-truths', any(truth.boxes.box(:, 3:4) <= 0, 2));
        end

        function pair = pairs_of(image, label, label_count, pairs)
            %PAIRS_OF The pair of each image and label, or 0 if either is 0 or it is not among the PAIRS.
            pair = (image - 1) * label_count + label;
            pair(label == 0 | twinbench.core.groups.find_sorted(pair, pairs) == 0) = 0;
        end

        function [image, label] = parts_of(pair, label_count)
            %PARTS_OF The rows of each pair's image and label.
            image = ceil(pair / label_count);
            label = pair - (image - 1) * label_count;
        end

    end
end

function [images, descriptions, annotations] = lists_of(gt, run)
    % The fields of LISTS are nodes of the TREE, or without one the lists themselves.
    [tree, root, source, lists] = deal([], gt, 'The ground truth', gt);
    if ischar(gt)
        tree = twinbench.formats.json_columns.read_columns(gt, run);
        [root, source, lists] = deal(1, gt, struct());
        for key = {'images', 'descriptions', 'annotations'}
            if tree.member(1, key{1}) > 0
                lists.(key{1}) = tree.member(1, key{1});
            end
        end
    end
    if ~isscalar(lists) || ~all(isfield(lists, {'images', 'descriptions'}))
        error('twinbench:omnilabel:truth', ...
              ['%s is not OmniLabel''s ground truth: an object with images, descriptions and ', ...
               'annotations. Check that it has not changed places with the results.'], source);
    elseif ~(isfield(lists, 'annotations') || run.is_check)
        error('twinbench:omnilabel:truth', ...
              '%s has no annotations, as for the test set. Only a check can use it.', source);
    end
    list_of = @(within, items, noun, lone_key) twinbench.formats.RecordList(within, items, source, noun, ...
                                                                            'omnilabel:truth', run, false, ...
                                                                            lone_key);

    whole = list_of(tree, root, 'file', 'images');
    info = @(key) twinbench.formats.record_fields.inner_texts(whole, 'info', key);
    is_official = ~cellfun('isempty', regexpi(info('name'), 'omnilabel', 'once'));
    current = run.entry.data.release;
    run.note('old-release', is_official & ~strcmp(info('version'), current), 'current', current);

    images = list_of(tree, lists.images, 'image', 'id');
    descriptions = list_of(tree, lists.descriptions, 'description', 'id');
    if images.count == 0 || descriptions.count == 0
        error('twinbench:omnilabel:truth', '%s must list at least one image and one description.', source);
    elseif ~isfield(lists, 'annotations')
        [tree, lists.annotations] = deal([], {});
    end
    annotations = list_of(tree, lists.annotations, 'annotation', 'image_id');
end

function labels = labels_of(descriptions)
    longer_from = [4, 9];  % words
    labels.id = descriptions.ids('id', true);
    labels.text = descriptions.texts('text');
    types = twinbench.formats.record_fields.inner_texts(descriptions, 'anno_info', 'type');
    descriptions.require(~cellfun('isempty', types), 'an anno_info with a type, such as object_description');

    [codes, counts] = twinbench.formats.characters.code_points(labels.text);
    owner = twinbench.core.groups.expand(counts, counts);
    is_blank = ismember(double(codes(:)), twinbench.formats.characters.white_space());
    opens_word = twinbench.core.groups.opens_run(owner, is_blank) & ~is_blank;
    words = twinbench.core.groups.sum_by(owner, opens_word, descriptions.count);
    labels.kind = (1 + sum(words >= longer_from, 2)) .* strcmp(types, 'object_description');
end

function pairs = label_spaces(descriptions, image_id, run)
    [named, counts] = twinbench.formats.record_fields.id_lists(descriptions, 'image_ids');
    image = twinbench.core.groups.find_sorted(named, image_id);
    run.note('unlisted-images', image == 0, named);
    pairs = (image - 1) * numel(counts) + twinbench.core.groups.expand(counts, counts);
    pairs = sort(pairs(image > 0, 1));
    [~, label] = twinbench.scorers.omnilabel.truth.parts_of(pairs, numel(counts));
    descriptions.require(twinbench.core.groups.opens_run(pairs), 'image_ids without a repeat', label);
end
