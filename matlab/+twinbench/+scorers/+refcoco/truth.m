classdef truth
    %TRUTH Read the expressions of one ground truth, from records or from MDETR's COCO JSON.

    methods (Static)

        function expressions = read_expressions(gt, run)
            %READ_EXPRESSIONS Read a file, or its content in memory, as a struct of columns.
            %   They are id, position (in the file), box (x1, y1, x2, y2), size (the image's width and
            %   height), image, sentence and split. The rows are sorted by id, so that a file's order
            %   cannot change an interval. Absent text is empty, and an absent size is NaN.
            cause = 'refcoco:truth';
            [name, tree, listed] = deal('The ground truth in memory', [], gt);
            if ischar(gt)
                [name, tree, listed] = deal(gt, twinbench.formats.record_files.read_list(gt, run, false), 1);
            end
            [images, boxes, is_coco] = coco_lists(tree, listed);
            [split_key, sentence_key] = deal('split', 'sent');
            if is_coco
                [listed, split_key, sentence_key] = deal(images, 'dataset_name', 'caption');
            end
            records = twinbench.formats.RecordList(tree, listed, name, 'expression', cause, run, false, 'id');
            if records.count == 0
                error(['twinbench:', cause], '%s has no expressions.', name);
            end

            [found.id, order] = read_ids(records, is_coco);
            found.position = (1:records.count)';
            if is_coco
                annotations = twinbench.formats.RecordList(tree, boxes, name, 'annotation', cause, run, ...
                                                           false, 'bbox');
                found.box = annotated_boxes(records, found.id, annotations);
            else
                found.box = true_boxes(records, run.options.gt_box_format);
            end
            found.split = twinbench.formats.record_fields.first_label(records, {split_key});
            lacks = cellfun('isempty', found.split);
            records.require(~lacks | all(lacks), sprintf('a %s, as others have one', split_key));
            sizes = [records.unchecked_numbers('width'), records.unchecked_numbers('height')];
            found.size = twinbench.kit.box_options.known_sizes(sizes);
            found.image = twinbench.formats.record_fields.first_label(records, {'image', 'file_name'});
            found.sentence = records.unchecked_texts(sentence_key);
            expressions = twinbench.core.groups.take(found, order);
        end

    end
end

function [images, annotations, is_coco] = coco_lists(tree, listed)
    [images, annotations] = deal([]);
    if isempty(tree)
        is_coco = isscalar(listed) && all(isfield(listed, {'images', 'annotations'}));
        if is_coco
            [images, annotations] = deal(listed.images, listed.annotations);
        end
    else
        is_coco = tree.counts(listed) == 1;
        if is_coco
            document = tree.children(listed);
            images = tree.member(document, 'images');
            annotations = tree.member(document, 'annotations');
            is_coco = ~any(ismember(tree.kinds([images; annotations]), 'z '));
        end
    end
end

function [ids, order] = read_ids(records, is_coco)
    % ORDER has numbers by value, and then other text.
    if ~(is_coco || any(records.has('id')))
        order = (1:records.count)';
        ids = twinbench.formats.text.spelt_numbers(order - 1);
        return
    end
    ids = twinbench.formats.record_fields.first_label(records, {'id'});
    records.require(~cellfun('isempty', ids), 'an id that is text or a whole number, as others have one');
    [sorted, order] = sort(ids);
    records.require(~strcmp(sorted(2:end, 1), sorted(1:end - 1, 1)), 'an id of its own', order(2:end, 1));
    values = records.unchecked_ids('id');
    [~, by_value] = sort(values(order));
    order = order(by_value);
end

function box = annotated_boxes(records, ids, annotations)
    [~, row] = ismember(twinbench.formats.record_fields.first_label(annotations, {'image_id'}), ids);
    annotations.require(row(:) > 0, 'the image_id of an entry of images');
    records.require(twinbench.core.groups.sum_by(row, 1, numel(ids)) == 1, ...
                    'exactly one annotation, since each entry of images is one expression');
    box = zeros(numel(ids), 4);
    box(row, :) = true_boxes(annotations, 'xywh');
end

function box = true_boxes(records, box_format)
    [numbers, most] = deal(records.matrix('bbox', 4), twinbench.core.catalog.limit('coordinate'));
    records.require(all(abs(numbers) <= most, 2), sprintf('a bbox of numbers up to %d', most));
    box = twinbench.kit.box_formats.as_corners(numbers, box_format);
    wanted = 'a bbox that ends after it starts, read as %s; see the option gt_box_format';
    records.require(all(box(:, 3:4) >= box(:, 1:2), 2), sprintf(wanted, box_format));
end
