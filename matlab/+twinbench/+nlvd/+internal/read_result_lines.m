function state = read_result_lines(path, pairs, run, take_batch, state)
    %READ_RESULT_LINES Hand over a result file's usable lines, and note or refuse the others.
    %   It calls STATE = TAKE_BATCH(STATE, BATCH) on consecutive lines. BATCH has a row for each
    %   in is_header, ids and box_count; scores, one for each box; and rows_of, a function from
    %   the lines' indexes to their n-by-5 rows. PAIRS choose the back end.

    choice = twinbench.kernels.backends.choose('scan', pairs);
    reader = twinbench.formats.ChunkReader(path, run, 2^22);
    [lines_before, faults] = deal(0);
    [inside_block, has_header] = deal(false);
    chunk = reader.next();
    while ~isempty(chunk)
        lines = twinbench.kernels.scan.scan_lines(chunk, 5, choice);
        is_header = lines.has_colon & reshape(chunk(lines.start), [], 1) > uint8(32);
        used = lines.has_colon & (inside_block | cumsum(is_header) > 0);
        if ~all(used)
            skipped = lines_before + find(~used & ~lines.is_blank);
            run.note('skipped-lines', numel(skipped), 'line', min(skipped));
            blank = lines_before + find(lines.is_blank);
            run.note('blank-lines', numel(blank), 'line', min(blank));
        end

        sound = lines.is_sound & lines.label >= 0 & lines.label == floor(lines.label) & ...
            lines.label < twinbench.nlvd.internal.id_limit() & ~(is_header & lines.row_count > 0);
        ends = [lines.start(2:end, 1) - 1; numel(chunk)];
        for k = reshape(find(used & ~sound), 1, [])
            text = chunk(lines.start(k):ends(k));
            run.refuse_each(1, 'twinbench:nlvd:resultLine', ...
                            @(~) fault(path, text, is_header(k), lines_before + k));
            faults = faults + 1;
            if faults == twinbench.core.catalog.limit('malformed_lines')
                error('twinbench:limit:faults', ...
                      '%s was not read beyond its first %d malformed lines.', path, faults);
            end
        end
        run.note('decimal-coordinates', sum(lines.fractional_rows(used & sound)));

        % In a check, the header of the first lines may have been malformed and dropped.
        kept = sound & (has_header | cumsum(is_header & sound) > 0);
        state = take_batch(state, batch_of(lines, is_header, kept));
        lines_before = lines_before + numel(used);
        inside_block = inside_block || any(used);
        has_header = has_header || any(kept);
        chunk = reader.next();
    end
end

function batch = batch_of(lines, is_header, kept)
    index = twinbench.core.groups.where(kept);
    batch.is_header = is_header(index, 1);
    batch.ids = lines.label(index, 1);
    batch.box_count = lines.row_count(index, 1);
    batch.scores = lines.last_numbers;
    if ~all(kept)
        batch.scores = batch.scores(kept(twinbench.core.groups.expand([], lines.row_count)), 1);
    end
    batch.rows_of = @(chosen) lines.rows_of(index(chosen));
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
