classdef coco
    %COCO Read COCO ground truth, COCO results and lines files into columns.

    methods (Static)

        function truth = read_coco(gt, with_names, run, wants_names)
            %READ_COCO COCO ground truth: pages in file order, and each true box with the row of its page.
            %   File names are required WITH_NAMES. If it only WANTS_NAMES, it has all of them or none.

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

            images = twinbench.tables.tablebank.Records(tree, lists{1}, source, 'image', 'truth', run);
            if images.count == 0
                error('twinbench:tablebank:truth', '%s lists no images.', source);
            end
            truth.image_id = images.distinct_ids('id');
            truth.file_name = {};
            if with_names
                truth.file_name = images.names('file_name');
            elseif nargin > 3 && wants_names
                truth.file_name = names_if_any(tree, lists{1});
            end

            annotations = twinbench.tables.tablebank.Records(tree, lists{2}, source, 'annotation', ...
                                                             'truth', run);
            [~, page] = ismember(annotations.ids('image_id'), truth.image_id);
            page = page(:);
            [owner, box] = true_boxes(annotations);
            known = page(owner, 1) > 0;
            run.note('unknown-annotations', nnz(~known));
            truth.page = page(owner(known, 1), 1);
            truth.box = box(known, :);
            run.note('inverted-tables', nnz(any(truth.box(:, 3:4) < truth.box(:, 1:2), 2)));
        end

        function found = read_detections(pred, run)
            %READ_DETECTIONS A COCO results list, or a struct array with image_id, boxes and scores.
            %   FOUND has the columns image_id, box (x1, y1, x2, y2) and score, in file order. FOUND.named
            %   has the image id of each sound record, also of a page that is given with no boxes, and
            %   FOUND.is_empty says that there was no record at all.

            tree = [];
            list = pred;
            found.source = 'The prediction';
            if ischar(pred)
                found.source = pred;
                tree = twinbench.formats.JsonTree(pred, run);
                list = 1;
            end
            is_by_page = all(isfield(pred, {'boxes', 'scores'}));
            nouns = {'detection', 'entry'};
            records = twinbench.tables.tablebank.Records(tree, list, found.source, ...
                                                         nouns{1 + is_by_page}, 'results', run);
            named = reshape(records.ids('image_id'), [], 1);
            if is_by_page
                [found.image_id, values, sound] = from_pages(pred, named, records.sound, run);
            else
                values = [records.bboxes((1:records.count)'), reshape(records.numbers('score', 1), [], 1)];
                sound = records.sound;
                values = values(sound, :);
                found.image_id = named(sound, 1);
            end
            found.is_empty = isempty(named);
            found.named = named(sound, 1);
            % Detectors give single precision, which decides how 29.9999999 is truncated.
            found.box = double(single(values(:, 1:4)));
            found.score = values(:, 5);
        end

        function lines = read_lines(path, truth, run)
            %READ_LINES A lines file, for the pages of TRUTH, in the form of FIND_LINES.

            tree = twinbench.formats.JsonTree(path, run);
            records = twinbench.tables.tablebank.Records(tree, 1, path, 'page', 'lines', run);
            image_id = records.distinct_ids('image_id');
            records.require_either('horizontal', 'vertical');
            for key = {'horizontal', 'vertical'}
                wanted = [key{1}, ' to be a list of lines, each four finite numbers, none beyond 1e9'];
                [members, owner] = records.nested(key{1}, wanted);
                lines.(key{1}) = [owner, records.matrix(members, 4, wanted, owner, false)];
            end
            page = twinbench.scorers.tablebank.coco.pages_of(image_id, truth, path);
            for key = {'horizontal', 'vertical'}
                found = lines.(key{1});
                found(:, 1) = page(found(:, 1));
                lines.(key{1}) = found(found(:, 1) > 0, :);
            end
            lines.unreadable = page(records.are_true('unreadable') & page > 0, 1);
        end

        function page = pages_of(image_id, truth, source)
            %PAGES_OF The row of each image id, or 0. Ids that all miss the ground truth are an error.

            [~, page] = ismember(image_id, truth.image_id);
            page = page(:);
            if ~isempty(page) && ~any(page)
                error('twinbench:tablebank:noMatch', ...
                      ['%s names no image of the ground truth, whose first id is %d. Check that the ', ...
                       'two belong together.'], source, truth.image_id(1));
            end
        end

        function records = as_records(boxes, scores, source, cause)
            %AS_RECORDS One page's boxes (x1, y1, x2, y2) and scores as rows (x, y, width, height, score).

            sound = twinbench.scorers.tablebank.coco.are_boxes(boxes) && isnumeric(scores) && ...
                isreal(scores) && numel(boxes) == 4 * numel(scores) && all(isfinite(scores(:)));
            if sound
                records = [reshape(double(boxes), [], 4), double(scores(:))];
                records(:, 3:4) = records(:, 3:4) - records(:, 1:2);
            end
            if ~sound || ~twinbench.scorers.tablebank.coco.are_boxes(records(:, 1:4))
                error(['twinbench:tablebank:', cause], ...
                      '%s must be boxes, as n rows (x1, y1, x2, y2), and n scores, all finite.', source);
            end
        end

        function answer = are_boxes(values)
            %ARE_BOXES Whether VALUES is empty or rows of four usable coordinates.

            answer = isnumeric(values) && isreal(values) && ...
                (isempty(values) || (ismatrix(values) && size(values, 2) == 4)) && ...
                all(abs(double(values(:))) <= twinbench.scorers.tablebank.coco.largest_coordinate());
        end

        function limit = largest_coordinate()
            %LARGEST_COORDINATE The size beyond which a coordinate is refused.

            limit = twinbench.core.catalog.limit('coordinate', 'tablebank');
        end

    end
end

function names = names_if_any(tree, list)
    try
        images = twinbench.tables.tablebank.Records(tree, list, '', 'image', 'truth', ...
                                                    twinbench.core.Run.of('tablebank'));
        names = images.names('file_name');
    catch
        names = {};
    end
end

function [owner, box] = true_boxes(annotations)
    wanted = 'a segmentation that is a list of outlines, each six or more finite numbers';
    [outlines, outlined] = annotations.nested('segmentation', wanted);
    heads = annotations.matrix(outlines, 6, wanted, outlined, true);
    plain = twinbench.core.groups.where(~ismember(1:annotations.count, outlined));
    box = [heads(:, [1, 2, 5, 6]); annotations.bboxes(plain)];
    [owner, order] = sort([outlined; plain]);
    box = box(order, :);
end

function [image_id, values, sound] = from_pages(pages, image_id, sound, run)
    parts = cell(numel(pages), 1);
    for k = twinbench.core.groups.where(sound)'
        source = sprintf('The entry for image %d', image_id(k));
        try
            parts{k} = twinbench.scorers.tablebank.coco.as_records(pages(k).boxes, pages(k).scores, ...
                                                             source, 'results');
        catch failure
            run.refuse_error(failure);
            sound(k) = false;
        end
    end
    counts = cellfun('size', parts, 1);
    image_id = image_id(twinbench.core.groups.expand(counts, counts), 1);
    values = vertcat(zeros(0, 5), parts{:});
    values(:, 3:4) = values(:, 1:2) + values(:, 3:4);
end
