classdef box_lists
    %BOX_LISTS What the readers of labelled boxes return, and the reader of a model's arrays.
    %   A box list has boxes in the order in which they were given:
    %       images   a cell column of what the images are called; image has each box's place in it, or 0
    %       labels   likewise for the categories; label has each box's place in it, or 0
    %       numbers  n-by-4 as written, or NaN for a faulty box
    %       score    NaN where there is none, and infinite where it is of no use

    methods (Static)

        function marked = are_usable(coordinates)
            %ARE_USABLE Mark the rows whose numbers are all finite and within the limit.
            marked = all(abs(coordinates) <= twinbench.core.catalog.limit('coordinate'), 2);
        end

        function names = image_names(paths, ending)
            %IMAGE_NAMES The names of the files in a cell column, without folders, ENDING and any .gz.
            last_part = @(path) path(find([true, path == '/' | path == filesep], 1, 'last'):end);
            names = cellfun(last_part, paths, 'UniformOutput', false);
            names = twinbench.formats.folders.without_ending(names, ending);
        end

        function answer = is_by_image(pred)
            %IS_BY_IMAGE Tell a struct array with each image's boxes and scores from a file's content.
            answer = all(isfield(pred, {'boxes', 'scores'}));
        end

        function found = stacked(pred, entries, run)
            %STACKED Join the ANSWER_ROWS of all images; ENTRIES has their records.
            %   For each box, FOUND has its entry, and as values its four numbers and score. Its labels are
            %   a RecordList with the key label. Its fault_of(ROW) words what is wrong with a row that is
            %   not sound.
            [parts, labels] = deal(cell(numel(pred), 1));
            is_well_formed = true(numel(pred), 1);
            for k = 1:numel(pred)
                [parts{k}, labels{k}, is_well_formed(k)] = twinbench.formats.box_lists.answer_rows(pred(k));
            end
            counts = cellfun('size', parts, 1);
            entry = twinbench.core.groups.expand(counts, counts);
            labels = struct('label', vertcat(cell(0, 1), labels{:}));
            found = struct('entry', entry, 'values', vertcat(zeros(0, 5), parts{:}));
            found.labels = twinbench.formats.RecordList([], labels, '', '', '', run);
            found.fault_of = @(row) fault_of(entries, entry(row), is_well_formed);
        end

        function [values, labels, is_well_formed] = answer_rows(answer)
            %ANSWER_ROWS Turn one image's struct of boxes and scores into rows of four numbers and a score.
            %   LABELS is a cell column with the struct's labels, or with [] for each box. An answer of
            %   another form gives one row of NaN.
            [boxes, are_boxes] = twinbench.formats.box_lists.as_boxes(answer.boxes);
            count = size(boxes, 1);
            labels = cell(count, 1);
            if isfield(answer, 'labels') && ~isempty(answer.labels)
                labels = as_labels(answer.labels);
            end
            is_well_formed = are_boxes && isnumeric(answer.scores) && isreal(answer.scores) && ...
                numel(answer.scores) == count && numel(labels) == count;
            if is_well_formed
                boxes(~twinbench.formats.box_lists.are_usable(boxes), :) = NaN;
                values = [boxes, double(answer.scores(:))];
            else
                [values, labels] = deal(NaN(1, 5), {[]});
            end
        end

        function [boxes, are_boxes] = as_boxes(values)
            %AS_BOXES Nothing, one box or rows of boxes as an n-by-4 double, and whether VALUES is that.
            are_boxes = isnumeric(values) && isreal(values) && ismatrix(values) && ...
                (isempty(values) || size(values, 2) == 4 || isequal(size(values), [4, 1]));
            boxes = zeros(0, 4);
            if are_boxes
                boxes = reshape(double(values), [], 4);
            end
        end

    end
end

function labels = as_labels(given)
    % None where they are neither numbers nor text.
    labels = {};
    if isnumeric(given)
        labels = num2cell(given(:));
    elseif ischar(given) || iscellstr(given) || isa(given, 'categorical')
        labels = reshape(cellstr(given), [], 1);
    end
end

function message = fault_of(entries, entry, is_well_formed)
    wanted = 'must be boxes, as n rows (x1, y1, x2, y2), and n scores, with n labels or none';
    if is_well_formed(entry)
        wanted = 'has a box or score that is not finite, or a coordinate beyond 1e9';
    end
    names = entries.spellings('image_id');
    message = sprintf('The entry for image %s %s.', names{entry}, wanted);
end
