classdef coco
    %COCO Read COCO ground truth and lines files into columns.

    methods (Static)

        function truth = read_labels(gt, needs_names, run)
            %READ_LABELS Read COCO ground truth. If it NEEDS_NAMES, a page without a file name is refused.
            %   For the pages in file order, TRUTH has image_id, file_name ('' for none) and size (width
            %   and height, or NaN). For each table, it has the row of its page, its box (x1, y1, x2, y2)
            %   around the whole outline, and its corner_box from the first point to the third, as
            %   published. It also has the listed categories; chosen, which is how records spell that
            %   option; and mixture, a census of the categories if there are several and none is chosen.
            [tree, source, lists] = twinbench.formats.coco.parts_of(gt, run);
            if ~isscalar(lists) || ~all(isfield(lists, {'images', 'annotations'}))
                error('twinbench:tablebank:truth', ...
                      ['%s is not COCO ground truth: an object with images and annotations. Check that ', ...
                       'it has not changed places with the results.'], source);
            end
            list_of = @(key, noun, lone_key) twinbench.formats.RecordList(tree, lists.(key), source, noun, ...
                                                                          'tablebank:truth', run, false, ...
                                                                          lone_key);
            images = list_of('images', 'image', 'id');
            if images.count == 0
                error('twinbench:tablebank:truth', '%s lists no images. List every page, with its id.', ...
                      source);
            end
            truth.image_id = images.ids('id', true);
            truth.file_name = images.unchecked_texts('file_name');
            if needs_names
                has_name = ~cellfun('isempty', truth.file_name);
                images.require(has_name, 'a file_name, to be found in images_dir');
            end
            truth.size = [images.unchecked_numbers('width'), images.unchecked_numbers('height')];

            annotations = list_of('annotations', 'annotation', 'image_id');
            annotation_page = twinbench.scorers.tablebank.coco.page_of(annotations.ids('image_id'), truth);
            truth.categories = listed_categories(list_of);
            category = annotations.spellings('category_id');
            truth.chosen = {};
            if ~isempty(run.options.categories)
                truth.chosen = twinbench.formats.coco.chosen_ids(run.options.categories, truth.categories, ...
                                                                 category, source);
            end
            is_table = are_tables(category, truth.categories, truth.chosen, run);
            [kinds, truth.mixture] = twinbench.formats.coco.census(category, truth.categories);
            if kinds < 2 || ~isempty(truth.chosen)
                truth.mixture = '';
            end
            [owner, box, corner_box] = true_boxes(annotations, is_table, run);
            is_marked = annotations.are_set('iscrowd') | annotations.are_set('ignore');
            run.note('crowd-tables', is_table & is_marked);
            run.note('collapsed-lists', ...
                     ischar(gt) * (images.collapsed_lists() + annotations.collapsed_lists()));

            page = annotation_page(owner, 1);
            run.note('unknown-annotations', page == 0);
            truth.page = page(page > 0, 1);
            truth.box = box(page > 0, :);
            truth.corner_box = corner_box(page > 0, :);
            run.note('inverted-tables', twinbench.scorers.tablebank.coco.are_inverted(truth.corner_box));
        end

        function lines = read_lines(path, truth, run)
            %READ_LINES Read a lines file for the pages of TRUTH, in the form of LINES.JOINED.
            tree = twinbench.formats.json_columns.read_columns(path, run);
            records = twinbench.formats.RecordList(tree, 1, path, 'page', 'tablebank:lines', run, false, ...
                                                   'image_id');
            image_id = records.ids('image_id', true);
            records.require(records.has('horizontal') | records.has('vertical'), 'horizontal or vertical');
            page = twinbench.scorers.tablebank.coco.page_of(image_id, truth);
            lines.horizontal = segments(records, 'horizontal', page);
            lines.vertical = segments(records, 'vertical', page);
            if ~isempty(page) && ~any(page)
                twinbench.scorers.tablebank.coco.refuse_as_unrelated(path, sprintf('%d', image_id(1)), truth);
            end
            run.note('collapsed-lists', records.collapsed_lists());
            run.note('unknown-lines', page == 0, image_id);
            run.note('unlisted-lines', ~ismember(truth.image_id, image_id), truth.image_id);
            lines.unreadable = page(records.are_set('unreadable') & page > 0, 1);
        end

        function page = page_of(image_id, truth)
            %PAGE_OF The row of each image id among the pages, or 0, as a column.
            page = twinbench.formats.coco.rows_of(image_id, truth.image_id);
        end

        function refuse_as_unrelated(source, first_id, truth)
            %REFUSE_AS_UNRELATED Refuse a file that has records, but none for a page of TRUTH.
            named = '';
            if ~isempty(truth.file_name{1})
                named = [' (', truth.file_name{1}, ')'];
            end
            error('twinbench:tablebank:noMatch', ...
                  ['%s names no image of the ground truth: its first image_id is %s, and the ground ', ...
                   'truth''s is %d%s. Check that the two belong together.'], ...
                  source, first_id, truth.image_id(1), named);
        end

        function marked = are_usable(coordinates)
            %ARE_USABLE Mark the rows whose numbers are all finite and within the limit.
            marked = all(abs(coordinates) <= twinbench.core.catalog.limit('coordinate', 'tablebank'), 2);
        end

        function marked = are_inverted(boxes)
            %ARE_INVERTED Mark the n-by-4 boxes that end before they start.
            marked = any(boxes(:, 3:4) < boxes(:, 1:2), 2);
        end

    end
end

function categories = listed_categories(list_of)
    categories = struct('ids', {cell(0, 1)}, 'names', {cell(0, 1)});
    try
        listed = list_of('categories', 'category', 'id');
    catch
        % The list only gives names, and a name that is asked for in vain is an error of its own.
        return
    end
    categories = struct('ids', {listed.spellings('id')}, 'names', {listed.unchecked_texts('name')});
    categories = twinbench.core.groups.take(categories, ~cellfun('isempty', categories.ids));
end

function is_table = are_tables(category, listed, chosen, run)
    % Mark the annotations to keep. An id that only the prediction uses chooses none of them.
    is_table = true(size(category));
    if ~isempty(chosen) && any(ismember(chosen, [listed.ids; category]))
        is_table = twinbench.formats.coco.are_chosen(category, chosen);
        run.note('other-annotations', ~is_table);
        run.note('no-category', cellfun('isempty', category));
    end
end

function [owner, box, corner_box] = true_boxes(annotations, is_table, run)
    % Each table's annotation, box and corner box. Without any outline, bbox is used.
    [outlined, around, by_corners] = outlines(annotations, is_table);
    outline_count = twinbench.core.groups.sum_by(outlined, 1, annotations.count);
    plain = is_table & outline_count == 0;
    sized = annotations.unchecked_matrix('bbox', 4);
    has_bbox = twinbench.scorers.tablebank.coco.are_usable(sized);
    annotations.require(has_bbox | ~plain, twinbench.formats.coco.bbox_rule());
    sized(~has_bbox, :) = NaN;
    stated = twinbench.kit.boxes.corners(sized);
    run.note('several-outlines', outline_count > 1);
    % Tools differ by a pixel on where a box ends.
    differs = any(abs(around - stated(outlined, :)) > 1, 2);
    run.note('unused-bbox', differs & outline_count(outlined, 1) == 1);

    [owner, order] = sort([outlined; twinbench.core.groups.where(plain)]);
    both = [around, by_corners; stated(plain, [1:4, 1:4])];
    [box, corner_box] = deal(both(order, 1:4), both(order, 5:8));
end

function [owner, around, by_corners] = outlines(annotations, is_table)
    % Each outline's annotation, the box around it, and its first and third points.
    [values, lengths, owner] = annotations.unchecked_lists('segmentation');
    kept = is_table(owner, 1);
    values = values(kept(twinbench.core.groups.expand(lengths, lengths), 1), 1);
    [lengths, owner] = deal(lengths(kept, 1), owner(kept, 1));
    outline = twinbench.core.groups.expand(lengths, lengths);
    wanted = ['a segmentation that is a list of outlines, each three or more points x, y within 1e9. ', ...
              'Masks are not read: remove the segmentation to use the bbox'];
    annotations.require(lengths >= 6 & mod(lengths, 2) == 0, wanted, owner);
    annotations.require(twinbench.scorers.tablebank.coco.are_usable(values), wanted, owner(outline, 1));
    [around, by_corners] = deal(zeros(0, 4));
    if ~isempty(owner)
        places = [outline, 2 - mod((1:numel(values))', 2)];
        around = [accumarray(places, values, [], @min), accumarray(places, values, [], @max)];
        by_corners = reshape(values(twinbench.core.groups.starts_of(lengths) + [0, 1, 4, 5]), [], 4);
    end
end

function found = segments(records, key, page)
    [values, lengths, owner] = records.unchecked_lists(key);
    wanted = [key, ' to be a list of lines, each four finite numbers, none beyond 1e9'];
    records.require(lengths == 4, wanted, owner);
    ends = reshape(values, 4, [])';
    records.require(twinbench.scorers.tablebank.coco.are_usable(ends), wanted, owner);
    found = [page(owner, 1), ends];
    found = found(found(:, 1) > 0, :);
end
