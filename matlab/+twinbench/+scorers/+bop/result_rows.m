classdef result_rows
    %RESULT_ROWS Read a result, from a CSV file or from memory, as rows of 17 numbers.
    %   A row has three ids, the score, R by rows, t and the time. Each reader also marks the sound rows.
    %   The others have been set aside, and hold what could be read of their ids and score, else NaN.

    methods (Static)

        function marks = are_ids(values)
            %ARE_IDS Mark the rows that hold only whole numbers of at most nine digits.
            marks = all(abs(values) <= 999999999 & values == floor(values), 2);
        end

        function [values, is_sound] = read_file(path, run)
            %READ_FILE Read a result CSV. One with another header, or with no row in its layout, is refused.
            [text, is_plain, has_header] = plain_lines(path, run);
            filled = cumsum(text(:) ~= ' ' & text(:) ~= newline);
            is_filled = diff([0; filled(text(:) == newline, 1)], 1, 1) > 0;
            run.note('blank-line', nnz(~is_filled) - has_header);
            [text, numbers] = deal(lines_of(text, is_filled), twinbench.core.groups.where(is_filled));

            values = NaN(numel(numbers), 17);
            row = with_numbers(' *(?:N *, *){4}N(?: +N){8} *, *N(?: +N){2} *, *N *\n');
            % Octave takes long over each match, so look for the few lines that are no row.
            is_row = ~ismember(line_starts(text), ...
                               regexp(text, ['^(?!', row, ')[^\n]'], 'start', 'lineanchors'));
            values(is_row, :) = numbers_in(lines_of(text, is_row), 17);
            if ~all(is_row)
                values(~is_row, 1:4) = ids_and_scores(lines_of(text, ~is_row));
            end
            has_ids = twinbench.scorers.bop.result_rows.are_ids(values(:, 1:3));
            is_sound = is_row & has_ids & ~isnan(values(:, 4));
            has_decimal_id = ~isempty(regexp(lines_of(text, is_sound), '^(?:[^,\n]*,){0,2}[^,\n.e]*[.e]', ...
                                             'start', 'once', 'lineanchors'));
            run.note('csv-form', ~is_plain || has_decimal_id, ...
                     'file', twinbench.formats.files.file_name(path));
            if all(is_sound)
                return
            end

            starts = [line_starts(text); numel(text) + 1];
            line_of = @(k) text(starts(k):starts(k + 1) - 2);
            fault_of = @(k) sprintf('%s, line %d: %s', path, numbers(k), fault_in(line_of(k), values(k, :)));
            if ~has_header && ~is_row(1) && ...
               ~isempty(regexp(line_of(1), '^(?:[^0-9,]*,[^0-9]*$|.*_id *,)', 'start', 'once'))
                message = sprintf('%s, line %d: the columns must be %s, in that order.', ...
                                  path, numbers(1), column_names());
                run.refuse('bop:line', 1, @(~) message);
                [values, is_sound] = deal(values(2:end, :), is_sound(2:end, 1));
            elseif any(is_row) || isequal(has_ids, true)
                run.set_aside('bop:line', ~is_sound, fault_of);
            else
                run.refuse('bop:line', ~is_sound, fault_of);
            end
        end

        function [values, is_sound] = read_images(pred, run)
            %READ_IMAGES Read a struct array of images. One that cannot be read gives no row.
            keys = NaN(numel(pred), 2);
            if all(isfield(pred, {'scene_id', 'im_id'}))
                keys(:) = cellfun(@(value) one_number(value), [{pred.scene_id}, {pred.im_id}]);
            end
            has_ids = twinbench.scorers.bop.result_rows.are_ids(keys);
            advice = 'Element %d of the prediction needs scene_id and im_id, two whole numbers.';
            run.refuse('bop:estimates', ~has_ids, @(k) sprintf(advice, k));
            [pred, keys] = deal(pred(has_ids), keys(has_ids, :));
            run.note('repeated-images', size(keys, 1) - size(unique(keys, 'rows'), 1));

            [parts, faults] = deal(cell(numel(pred), 1));
            for k = 1:numel(pred)
                [parts{k}, faults{k}] = image_rows(keys(k, :), pred(k));
            end
            run.set_aside('bop:estimates', ~cellfun('isempty', faults), ...
                          @(k) sprintf('Scene %d, image %d: %s', keys(k, :), faults{k}));
            values = vertcat(zeros(0, 17), parts{:});
            has_object = twinbench.scorers.bop.result_rows.are_ids(values(:, 1:3));
            is_sound = has_object & ~isnan(values(:, 4));
            faults = {'an obj_id is not a whole number', 'a score is NaN'};
            run.set_aside('bop:estimates', ~is_sound, ...
                          @(k) sprintf('Scene %d, image %d: %s. Correct or remove that estimate.', ...
                                       values(k, 1:2), faults{1 + has_object(k)}));
        end

    end
end

function names = column_names()
    names = 'scene_id,im_id,obj_id,score,R,t,time';
end

function pattern = with_numbers(pattern)
    % Let each N in a PATTERN stand for a number.
    pattern = strrep(pattern, 'N', '[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan|inf(?:inity)?)');
end

function [text, is_plain, has_header] = plain_lines(path, run)
    % Lower-case lines with commas between their fields, and a blank one in place of the header. Also
    % whether the file had that form, and whether it had the header.
    bytes = twinbench.formats.text.read_bytes(path, run);
    bytes(bytes > 127 | (bytes < 32 & bytes ~= 9 & bytes ~= 10)) = '?';
    saved = reshape(lower(char(bytes)), 1, []);
    text = saved(1, saved ~= '"');
    if nnz(text == ';') > nnz(text == ',')
        text(text == ';') = ',';
    elseif ~any(text == ',')
        text(text == char(9)) = ',';
    end
    % A spreadsheet pads rows with empty cells.
    text = regexprep(text, ',(?<!,,),*$', '', 'lineanchors');
    is_plain = strcmp(text, saved) || isempty(saved);
    text(text == char(9)) = ' ';
    if ~isempty(text) && text(end) ~= newline
        text(end + 1) = newline;
    end
    last = regexp(text, '^[ \n]*scene_id *, *im_id *, *obj_id *, *score *, *r *, *t *, *time *\n', ...
                  'end', 'once');
    has_header = ~isempty(last);
    if has_header
        text(text(1:last) ~= newline) = ' ';
    end
end

function starts = line_starts(text)
    starts = [1; twinbench.core.groups.where(text == newline) + 1];
    starts = starts(1:end - 1, 1);
end

function text = lines_of(text, is_kept)
    if ~all(is_kept)
        line = cumsum([1, text(1:end - 1) == newline]);
        text = reshape(text(is_kept(line)), 1, []);
    end
end

function values = numbers_in(text, count)
    text(text == ',') = ' ';
    if any(text == 'n')
        text = regexprep(text, {'[+-]?nan', 'inf(inity)?'}, {'NaN', 'Inf'});
    end
    values = reshape(sscanf(text, '%f'), count, [])';
end

function values = ids_and_scores(text)
    % What can be read at the start of each line. In a row of over seven fields, a decimal comma may
    % have cut the score in two.
    starts = line_starts(text);
    values = NaN(numel(starts), 4);
    for way = {'^ *(?:N *, *){3}', '^(?!(?:[^,\n]*,){7}) *(?:N *, *){4}'; 3, 4}
        [pattern, count] = way{:};
        [found, leads] = regexp(text, with_numbers(pattern), 'start', 'match', 'lineanchors');
        values(ismember(starts, found), 1:count) = numbers_in(['', leads{:}], count);
    end
end

function fault = fault_in(line, row)
    % The words of each field are counted by their first characters.
    is_word = line ~= ' ' & line ~= ',';
    field = 1 + cumsum(line == ',');
    sizes = accumarray(field(:), double(is_word(:) & ~[false, is_word(1:end - 1)]'), [field(end), 1]);
    if numel(sizes) ~= 7
        fault = sprintf(['it has %s, but needs the 7 of %s. Decimal marks must be points, and blanks ', ...
                         'must separate the numbers of R and of t.'], ...
                        twinbench.core.grammar.counted(numel(sizes), 'field'), column_names());
    elseif ~twinbench.scorers.bop.result_rows.are_ids(row(1:3))
        fault = 'its first three fields must be ids: whole numbers of at most nine digits.';
    elseif isnan(row(4))
        fault = 'its score is not a number. Correct or remove the row.';
    elseif ~isequal(sizes(5:6), [9; 3])
        fault = sprintf('R and t need 9 and 3 numbers with blanks between, not %d and %d.', sizes(5:6));
    else
        fault = 'R, t and time must hold bare numbers, with no brackets or units.';
    end
end

function [number, is_number] = one_number(value)
    % A number, which may be written as text; else NaN.
    if ischar(value) && isrow(value) && all(double(value) < 128) && ...
       ~isempty(regexp(lower(value), with_numbers('^\s*N\s*$'), 'start', 'once'))
        value = numbers_in(lower(value), 1);
    end
    is_number = isnumeric(value) && isreal(value) && isscalar(value);
    number = NaN;
    if is_number
        number = double(value);
    end
end

function [values, fault] = image_rows(ids, given)
    % Each step says what is wrong if it fails, in words that hold for both languages.
    values = zeros(0, 17);
    fault = 'it needs obj_id, score and pose, each an array of numbers.';
    if ~all(isfield(given, {'obj_id', 'score', 'pose'})) || ...
       ~all(cellfun(@(part) isnumeric(part) && isreal(part), {given.obj_id, given.score, given.pose}))
        return
    elseif isempty(given.obj_id) && isempty(given.score) && isempty(given.pose)
        fault = '';
        return
    end
    [time, is_number] = deal(-1, true);
    if isfield(given, 'time') && ~isempty(given.time)
        [time, is_number] = one_number(given.time);
    end
    if ~is_number
        fault = 'its time must be one number, for the whole image.';
        return
    end
    try
        [poses, is_finite] = twinbench.kit.poses.as_poses(given.pose, 'pose');
    catch
        fault = ['each pose must be 3 x 4, or 4 x 4 with a last row of 0 0 0 1. Stack them along the ', ...
                 'first axis in Python, and the third in MATLAB.'];
        return
    end
    count = numel(is_finite);
    if numel(given.obj_id) ~= count || numel(given.score) ~= count
        fault = sprintf('obj_id, score and pose need one length, not %d, %d and %d.', ...
                        numel(given.obj_id), numel(given.score), count);
        return
    end
    poses = reshape(twinbench.kernels.deviation.as_maps(poses), [], 12);
    poses(~is_finite, :) = NaN;  % The fault may lie in a last row, which is cut off.
    values = [repmat(ids, count, 1), double(given.obj_id(:)), double(given.score(:)), ...
              poses(:, [1:3, 5:7, 9:11, 4:4:12]), repmat(time, count, 1)];
    fault = '';
end
