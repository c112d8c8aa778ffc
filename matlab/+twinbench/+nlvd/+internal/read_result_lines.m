function lines = read_result_lines(path, notes)
    %READ_RESULT_LINES The image headers and query lines of a result file.
    %   LINES has a row for each in is_header, ids and box_count, and a row for each box in values.

    bytes = twinbench.internal.read_bytes(path, notes);
    lines_before = 0;
    inside_block = false;
    parts = {struct('is_header', false(0, 1), 'ids', zeros(0, 1), 'box_count', zeros(0, 1), ...
                    'values', zeros(0, 5))};
    done = 0;
    room = twinbench.internal.limit('malformed_lines');
    while done < numel(bytes)
        chunk = next_chunk(bytes, done, path);
        done = done + numel(chunk);
        ends = find(chunk == uint8(10))';
        starts = [1; ends(1:end - 1, 1) + 1];
        has_colon = holds_any(chunk == uint8(':'), ends);
        is_header = has_colon & chunk(starts)' > 32;
        used = has_colon & (inside_block | cumsum(is_header) > 0);
        numbers = lines_before + (1:numel(ends))';
        lines_before = numbers(end);
        inside_block = inside_block || any(used);

        if ~all(used)
            has_text = holds_any(chunk > uint8(32), ends);
            skipped = numbers(~used & has_text);
            notes.add('skipped-lines', numel(skipped), 'line', min(skipped));
            notes.add('blank-lines', nnz(~has_text), 'line', min(numbers(~has_text)));
            chunk = chunk(used(twinbench.internal.expand([], ends - starts + 1)));
        end
        [found, room] = scan_around_faults(path, chunk, is_header(used), numbers(used), ...
                                           room, notes);
        parts = [parts, found]; %#ok<AGROW>
    end
    parts = [parts{:}];
    lines = struct('is_header', vertcat(parts.is_header), 'ids', vertcat(parts.ids), ...
                   'box_count', vertcat(parts.box_count), 'values', vertcat(parts.values));
end

function chunk = next_chunk(bytes, done, path)
    % Whole lines that end in a newline, few enough that the working arrays stay in the cache.
    longest = twinbench.internal.limit('line_bytes');
    chunk = bytes(done + 1:min(done + 2^20, end));
    last = find(chunk == uint8(10), 1, 'last');
    if isempty(last)
        chunk = [bytes(done + 1:min(done + longest + 1, end)), uint8(10)];
        last = find(chunk == uint8(10), 1);
        if last > longest + 1
            error('twinbench:limit:line', '%s has a line of over %d bytes, which is the limit.', ...
                  path, longest);
        end
    end
    chunk = chunk(1:last);
end

function found = holds_any(mask, ends)
    found = twinbench.internal.count_below(find(mask), ends);
    found = diff([0; found], 1, 1) > 0;
end

function lines = scan(chunk, is_header)
    % Parse whole lines that all have a colon, or return [] if any of them is malformed.
    lines = [];
    kind_of_byte = repmat('?', 1, 256);
    kind_of_byte(1 + ['[]:', newline]) = ['[]:', newline];
    kind_of_byte(1 + '0123456789+-.eE') = 'n';
    kind_of_byte(1 + [' ,', char(9)]) = ' ';
    kinds = kind_of_byte(uint16(chunk) + uint16(1));
    in_number = kinds == 'n';
    opens_token = kinds ~= ' ' & ~(in_number & [false, in_number(1:end - 1)]);

    % With one letter for each token, and then for each box, a good line reads 'n:BBB'.
    outline = strrep(kinds(opens_token), '[nnnnn]', 'B');
    if ~strcmp(outline(outline ~= 'B'), repmat(['n:', newline], 1, numel(is_header))) || ...
            ~isempty(strfind(outline, 'Bn')) || numel(strfind(outline, 'n:')) ~= numel(is_header)
        return
    end
    box_count = diff([0, find(outline == newline)])' - 3;

    chunk(~in_number) = 32;
    [values, sound] = twinbench.internal.scan_numbers(chunk);
    if ~sound || ~all(isfinite(values)) || any(box_count(is_header))
        return
    end
    is_id = false(size(values));
    is_id(twinbench.internal.starts_of(1 + 5 * box_count)) = true;
    if twinbench.nlvd.internal.are_ids(values(is_id))
        lines = struct('is_header', is_header, 'ids', values(is_id), 'box_count', box_count, ...
                       'values', reshape(values(~is_id), 5, [])');
    end
end

function [parts, room] = scan_around_faults(path, chunk, is_header, numbers, room, notes)
    % Find malformed lines by halving, so that one parser decides what is malformed. ROOM is how
    % many more of them may be listed.
    parts = {};
    if isempty(chunk)
        return
    end
    lines = scan(chunk, is_header);
    if ~isempty(lines)
        parts = {lines};
        notes.add('decimal-coordinates', nnz(any(mod(lines.values(:, 1:4), 1), 2)));
    elseif isscalar(is_header)
        notes.refuse_each(1, 'twinbench:nlvd:resultLine', ...
                          @(~) fault(path, chunk, is_header, numbers));
        room = room - 1;
        if room == 0
            error('twinbench:limit:faults', ...
                  '%s was not read beyond its first %d malformed lines.', ...
                  path, twinbench.internal.limit('malformed_lines'));
        end
    else
        half = floor(numel(is_header) / 2);
        cut = max(find(chunk == uint8(10), half));
        [parts, room] = scan_around_faults(path, chunk(1:cut), is_header(1:half), ...
                                           numbers(1:half), room, notes);
        [later, room] = scan_around_faults(path, chunk(cut + 1:end), is_header(half + 1:end), ...
                                           numbers(half + 1:end), room, notes);
        parts = [parts, later];
    end
end

function message = fault(path, line, is_header, number)
    wanted = ['a query line, such as ''3: [y1, x1, y2, x2, score]''. Each box needs five ', ...
              'finite numbers, written with decimal points'];
    if is_header
        wanted = 'an image header, such as ''7:''. Query lines start with a tab or a space';
    end
    line((line < 32 & line ~= 9 & line ~= 10) | line > 126) = '?';
    shown = strtrim(char(line));
    message = sprintf('%s, line %d: ''%s'' is not %s, and ids are whole numbers from 0 to %d.', ...
                      path, number, shown(1:min(80, end)), wanted, ...
                      twinbench.nlvd.internal.id_limit() - 1);
end
