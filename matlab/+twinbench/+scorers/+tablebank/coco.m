classdef coco
    %COCO Read COCO ground truth, COCO results and lines files into columns.

    methods (Static)

        function truth = read_labels(gt, wants_names, needs_names, run)
            %READ_LABELS Read COCO ground truth.
            %   TRUTH has image_id and file_name for the pages in file order, and each true box
            %   (x1, y1, x2, y2) with the row of its page. If it WANTS_NAMES, it has the file names of
            %   all pages or of none. If it also NEEDS_NAMES, a page without one is refused.
            tree = [];
            source = 'The ground truth';
            lists = {};
            if ischar(gt)
                source = gt;
                tree = twinbench.formats.JsonTree(gt, run);
                nodes = [tree.member(1, 'images'), tree.member(1, 'annotations')];
                lists = num2cell(nodes(nodes > 0));
            elseif isscalar(gt) && all(isfield(gt, {'images', 'annotations'}))
                lists = {gt.images, gt.annotations};
            end
            if numel(lists) < 2
                error('twinbench:tablebank:truth', ...
                      '%s is not COCO ground truth: an object with images and annotations.', source);
            end

            images = twinbench.formats.RecordList(tree, lists{1}, source, 'image', 'tablebank:truth', run);
            if images.count == 0
                error('twinbench:tablebank:truth', '%s lists no images.', source);
            end
            truth.image_id = images.ids('id', true);
            truth.file_name = {};
            if wants_names
                truth.file_name = file_names(images, needs_names);
            end

            annotations = twinbench.formats.RecordList(tree, lists{2}, source, 'annotation', ...
                                                       'tablebank:truth', run);
            annotation_page = twinbench.scorers.tablebank.coco.page_of(annotations.ids('image_id'), truth);
            [owner, box] = true_boxes(annotations);
            page = annotation_page(owner, 1);
            run.note('unknown-annotations', page == 0);
            truth.page = page(page > 0, 1);
            truth.box = box(page > 0, :);
            run.note('inverted-tables', twinbench.scorers.tablebank.coco.are_inverted(truth.box));
        end

        function results = read_results(pred, run)
            %READ_RESULTS Read a COCO results list, or a struct array with image_id, boxes and scores.
            %   RESULTS has the columns image_id, box (x1, y1, x2, y2) and score, in file order. Its
            %   named has the image id of each sound record, also of a page that is given with no
            %   boxes, and its is_empty says that there was no record at all.
            tree = [];
            list = pred;
            source = 'The prediction';
            if ischar(pred)
                source = pred;
                tree = twinbench.formats.JsonTree(pred, run);
                list = 1;
            end
            if all(isfield(pred, {'boxes', 'scores'}))
                records = twinbench.formats.RecordList(tree, list, source, 'entry', 'tablebank:results', run);
                named = records.ids('image_id');
                [image_id, values, sound] = from_pages(pred, named, records.sound, run);
            else
                records = twinbench.formats.RecordList(tree, list, source, 'detection', ...
                                                       'tablebank:results', run);
                named = records.ids('image_id');
                values = [bboxes(records, (1:records.count)'), records.numbers('score', 1)];
                sound = records.sound;
                image_id = named(sound, 1);
                values = values(sound, :);
            end
            % Detectors give single precision, which decides how 29.9999999 is truncated.
            box = double(single(twinbench.kit.boxes.corners(values(:, 1:4))));
            results = struct('source', source, 'is_empty', isempty(named), 'named', named(sound, 1), ...
                             'image_id', image_id, 'box', box, 'score', values(:, 5));
        end

        function lines = read_lines(path, truth, run)
            %READ_LINES Read a lines file for the pages of TRUTH, in the form of LINES.JOINED.
            tree = twinbench.formats.JsonTree(path, run);
            records = twinbench.formats.RecordList(tree, 1, path, 'page', 'tablebank:lines', run);
            image_id = records.ids('image_id', true);
            records.require(records.has('horizontal') | records.has('vertical'), 'horizontal or vertical');
            page = twinbench.scorers.tablebank.coco.page_of(image_id, truth);
            lines.horizontal = segments(records, 'horizontal', page);
            lines.vertical = segments(records, 'vertical', page);
            twinbench.scorers.tablebank.coco.require_a_match(path, image_id, truth);
            lines.unreadable = page(records.are_true('unreadable') & page > 0, 1);
        end

        function page = page_of(image_id, truth)
            %PAGE_OF The row of each image id among the pages, or 0, as a column.
            [~, page] = ismember(image_id, truth.image_id);
            page = page(:);
        end

        function require_a_match(source, image_id, truth)
            %REQUIRE_A_MATCH Refuse a file that has records, but none for a page of TRUTH.
            if ~isempty(image_id) && ~any(ismember(image_id, truth.image_id))
                error('twinbench:tablebank:noMatch', ...
                      ['%s names no image of the ground truth, whose first id is %d. Check that the ', ...
                       'two belong together.'], source, truth.image_id(1));
            end
        end

        function values = sized_rows(answer, source, cause)
            %SIZED_ROWS Turn one page's struct of boxes and scores into rows (x, y, width, height, score).
            [boxes, scores] = deal(answer.boxes, answer.scores);
            sound = twinbench.scorers.tablebank.coco.are_boxes(boxes) && isnumeric(scores) && ...
                isreal(scores) && numel(boxes) == 4 * numel(scores) && all(isfinite(scores(:)));
            if sound
                values = [reshape(double(boxes), [], 4), double(scores(:))];
                values(:, 3:4) = values(:, 3:4) - values(:, 1:2);
            end
            if ~sound || ~all(are_usable(values(:, 1:4)))
                error(['twinbench:', cause], ...
                      '%s must be boxes, as n rows (x1, y1, x2, y2), and n scores, all finite.', source);
            end
        end

        function answer = are_boxes(values)
            %ARE_BOXES Tell whether VALUES is empty, or rows of four usable coordinates.
            answer = isnumeric(values) && isreal(values) && ...
                (isempty(values) || (ismatrix(values) && size(values, 2) == 4)) && ...
                all(are_usable(double(values(:))));
        end

        function marked = are_inverted(boxes)
            %ARE_INVERTED Mark the n-by-4 boxes that end before they start.
            marked = any(boxes(:, 3:4) < boxes(:, 1:2), 2);
        end

    end
end

function names = file_names(images, needs_names)
    try
        names = images.texts('file_name');
        images.require(~cellfun('isempty', names), 'a file_name');
    catch failure
        if needs_names
            rethrow(failure);
        end
        names = {};
    end
end

function [owner, box] = true_boxes(annotations)
    % Each table's annotation and box. Each outline is a table, from its first point to its third.
    % Only without any is bbox used.
    [points, outlined] = annotations.unchecked_nested('segmentation', 6, true);
    wanted = 'a segmentation that is a list of outlines, each six or more finite numbers';
    annotations.require(are_usable(points), wanted, outlined);
    plain = twinbench.core.groups.where(~ismember(1:annotations.count, outlined));
    box = [points(:, [1, 2, 5, 6]); twinbench.kit.boxes.corners(bboxes(annotations, plain))];
    [owner, order] = sort([outlined; plain]);
    box = box(order, :);
end

function sized = bboxes(records, chosen)
    sized = records.unchecked_matrix('bbox', 4, chosen);
    records.require(are_usable(sized), 'a bbox of four finite numbers, none beyond 1e9', chosen);
end

function [image_id, values, sound] = from_pages(answers, named, sound, run)
    % Each detection's image id and sized row. The faulty pages are cleared from SOUND.
    parts = cell(numel(answers), 1);
    for k = twinbench.core.groups.where(sound)'
        source = sprintf('The entry for image %d', named(k));
        try
            parts{k} = twinbench.scorers.tablebank.coco.sized_rows(answers(k), source, 'tablebank:results');
        catch failure
            run.refuse_error(failure);
            sound(k) = false;
        end
    end
    counts = cellfun('size', parts, 1);
    image_id = named(twinbench.core.groups.expand(counts, counts), 1);
    values = vertcat(zeros(0, 5), parts{:});
end

function found = segments(records, key, page)
    [ends, owner] = records.unchecked_nested(key, 4, false);
    wanted = [key, ' to be a list of lines, each four finite numbers, none beyond 1e9'];
    records.require(are_usable(ends), wanted, owner);
    found = [page(owner, 1), ends];
    found = found(found(:, 1) > 0, :);
end

function marked = are_usable(coordinates)
    marked = all(abs(coordinates) <= twinbench.core.catalog.limit('coordinate', 'tablebank'), 2);
end
