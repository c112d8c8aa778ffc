classdef estimates
    %ESTIMATES Read pose estimates from a result CSV or from memory.
    methods (Static)

        function estimates = read_estimates(pred, run)
            %READ_ESTIMATES Read a result CSV, or a struct array with an element for each image.
            %   ESTIMATES has a row for each estimate, in file order: ids (scene, image and object), score,
            %   pose ([R, t] by rows), time and is_finite.
            if ischar(pred)
                values = read_file(pred, run);
            elseif isstruct(pred)
                values = arrayfun(@(k) image_rows(pred(k), k, run), 1:numel(pred), ...
                                  'UniformOutput', false);
                values = vertcat(zeros(0, 17), values{:});
            else
                error('twinbench:bop:estimates', ...
                      'The prediction must be the path of a CSV file, or a struct array of images.');
            end
            estimates = struct('ids', values(:, 1:3), 'score', values(:, 4), ...
                               'pose', values(:, [5:7, 14, 8:10, 15, 11:13, 16]), 'time', values(:, 17), ...
                               'is_finite', all(abs(values(:, 5:16)) <= 1e70, 2));
        end

        function name = result_name(pred)
            %RESULT_NAME A result file's name up to its first dot; '' for a result in memory.
            name = '';
            if ischar(pred)
                name = twinbench.formats.files.file_name(pred);
                name = name(1:find([name, '.'] == '.', 1) - 1);
            end
        end

        function name_of = row_names(ids)
            %ROW_NAMES A function that names a row of one to three IDS: a scene, an image or a target.
            kinds = {'scene %d', ', image %d', ', object %d'};
            layout = [kinds{1:size(ids, 2)}];
            name_of = @(row) sprintf(layout, ids(row, :));
        end

        function seconds = time_per_image(estimates, run)
            %TIME_PER_IMAGE The mean of each image's first time, or -1 where the toolkit would give none.
            time_slack = 0.001;
            [time, image_ids] = deal(estimates.time, estimates.ids(:, 1:2));
            seconds = -1;
            if isempty(time)
                return
            end
            [~, first, image] = unique(image_ids, 'rows', 'first');
            image_times = time(first);
            % The toolkit stops comparing at the first unknown time.
            is_known = cumsum(~(time >= 0 & time < Inf)) == 0;
            differs = is_known & abs(time - image_times(image(:))) > time_slack;
            run.note('time-mismatch', differs, twinbench.scorers.bop.estimates.row_names(image_ids));
            if all(is_known) && ~any(differs)
                seconds = mean(image_times);
            end
        end

    end
end

function values = read_file(path, run)
    % The 17 numbers of each row: three ids, the score, R by rows, t and the time.
    [text, is_plain, has_header] = plain_rows(path, run);
    number = '[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan|inf(?:inity)?)';
    row = strrep(' *(?:N *, *){4}N(?: +N){8} *, *N(?: +N){2} *, *N *\n', 'N', number);
    ends = twinbench.core.groups.where(text == newline);
    starts = [1; ends + 1];
    starts = starts(1:end - 1, 1);
    filled = cumsum(text(:) ~= ' ' & text(:) ~= newline);
    is_blank = diff([0; filled(ends, 1)], 1, 1) == 0;
    run.note('blank-line', nnz(is_blank) - has_header);

    is_row = ~is_blank & ~ismember(starts, regexp(text, ['^(?!', row, ')[^\n]'], 'start', ...
                                                  'lineanchors'));
    if ~all(is_row)
        [~, kept] = twinbench.core.groups.expand(starts(is_row), ends(is_row) - starts(is_row) + 1);
        text = reshape(text(kept), 1, []);
    end
    has_decimal_id = ~isempty(regexp(text, '^(?:[^,\n]*,){0,2}[^,\n.e]*[.e]', 'start', ...
                                     'once', 'lineanchors'));
    text(text == ',') = ' ';
    if any(text == 'n')
        text = regexprep(text, {'[+-]?nan', 'inf(inity)?'}, {'NaN', 'Inf'});
    end
    values = reshape(sscanf(text, '%f'), 17, [])';

    usable = is_usable(values);
    run.note('csv-form', ~is_plain || (has_decimal_id && all(usable)), ...
             'file', twinbench.formats.files.file_name(path));
    is_row(is_row) = usable;
    advice = ['a row must be scene_id,im_id,obj_id,score,R,t,time in that order and no more, ', ...
              'with whole numbers as ids, a score that is not NaN, and nine numbers in R and ', ...
              'three in t, separated by blanks. Decimal marks must be points.'];
    run.refuse('bop:line', ~is_row & ~is_blank, @(line) sprintf('%s, line %d: %s', path, line, advice));
    values = values(usable, :);
end

function [text, is_plain, has_header] = plain_rows(path, run)
    % Lower-case lines with commas between their fields, and a blank one in place of the header.
    bytes = twinbench.formats.text.read_bytes(path, run);
    bytes(bytes > 127) = '?';
    saved = reshape(lower(char(bytes)), 1, []);
    text = saved(1, saved ~= '"');
    if ~any(text == ',')
        separators = [char(9), ';'];
        text(text == separators(1 + any(text == ';'))) = ',';
    end
    % A spreadsheet pads rows with empty cells.
    text = regexprep(text, ',(?<!,,),*$', '', 'lineanchors');
    is_plain = strcmp(text, saved) || isempty(saved);
    text(text == char(9)) = ' ';
    if ~isempty(text) && text(end) ~= newline
        text(end + 1) = newline;
    end
    last = regexp(text, '^\s*scene_id *, *im_id *, *obj_id *, *score *, *r *, *t *, *time *\n', ...
                  'end', 'once');
    has_header = ~isempty(last);
    if has_header
        text(text(1:last) ~= newline) = ' ';
    end
end

function usable = is_usable(values)
    ids = values(:, 1:3);
    usable = all(abs(ids) <= 999999999 & ids == floor(ids), 2) & ~isnan(values(:, 4));
end

function values = image_rows(given, k, run)
    values = zeros(0, 17);
    try
        if isempty(given.obj_id) && isempty(given.score) && isempty(given.pose)
            return
        end
        shared = {given.scene_id, given.im_id, -1};
        if isfield(given, 'time') && ~isempty(given.time)
            shared{3} = given.time;
        end
        is_text = cellfun('isclass', shared, 'char');
        shared(is_text) = num2cell(str2double(shared(is_text)));
        parts = [shared, {given.obj_id, given.score}];
        assert(all(cellfun(@(part) isnumeric(part) && isreal(part), parts)));
        shared = repmat(cellfun(@double, shared), numel(given.obj_id), 1);
        poses = twinbench.kit.poses.as_poses(given.pose, 'pose');
        poses = reshape(twinbench.kernels.deviation.as_maps(poses), [], 12);
        assert(numel(given.obj_id) == size(poses, 1) && numel(given.score) == size(poses, 1));
        found = [shared(:, 1:2), double(given.obj_id(:)), double(given.score(:)), ...
                 poses(:, [1:3, 5:7, 9:11, 4:4:12]), shared(:, 3)];
        assert(all(is_usable(found)));
        values = found;
    catch
        advice = ['each element needs scene_id, im_id, obj_id (N whole numbers), score (N ', ...
                  'numbers, not NaN), pose (3 x 4 x N, or 4 x 4 x N with a last row of ', ...
                  '0 0 0 1) and perhaps time (one number).'];
        run.refuse('bop:estimates', 1, @(~) sprintf('Element %d of the prediction: %s', k, advice));
    end
end
