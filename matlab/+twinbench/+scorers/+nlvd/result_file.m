classdef result_file
    %RESULT_FILE Read a result file piece by piece, and note what cannot be used.

    methods (Static)

        function state = file_batches(path, run, take_batch, state)
            %FILE_BATCHES Hand over the headers and query lines, with what can be read of malformed ones.
            %   It calls STATE = TAKE_BATCH(STATE, BATCH) on consecutive lines.
            pairs = {'backend', run.options.backend, 'threads', run.options.threads};
            choice = twinbench.kernels.backends.choose('scan', pairs);
            reader = twinbench.formats.ChunkReader(path, run, 2^22);
            [lines_before, inside_block, has_image] = deal(0, false, false);
            [bad_ids, first_fault] = deal(0, '');
            chunk = reader.next();
            advance = twinbench.core.progress.start('Reading the prediction', reader.byte_count);
            while ~isempty(chunk)
                if chunk(end) ~= 10
                    chunk = long_line(chunk, path, lines_before + 1, run);
                end
                lines = twinbench.kernels.scan.scan_lines(chunk, 5, choice);
                is_header = lines.has_colon & reshape(chunk(lines.start), [], 1) > uint8(32);
                used = lines.has_colon & (inside_block | cumsum(is_header) > 0);
                if ~all(used)
                    line_number = @(row) lines_before + row;
                    run.note('skipped-lines', ~used & ~lines.is_blank, line_number);
                    run.note('blank-lines', lines.is_blank, line_number);
                end

                sound = used & lines.is_sound & twinbench.scorers.nlvd.ids.id_marks(lines.label) & ...
                    ~(is_header & lines.row_count > 0);
                run.note('decimal-coordinates', sum(lines.fractional_rows(sound)));
                batch = batch_of(lines, is_header, sound);
                faulty = twinbench.core.groups.where(used & ~sound);
                if ~isempty(faulty)
                    spans = [lines.start, [lines.start(2:end, 1) - 1; numel(chunk)]];
                    saved = twinbench.scorers.nlvd.malformed.salvage(chunk, spans(faulty, :), choice);
                    fault = @(k) sprintf('%s, line %d: %s', path, ...
                                         lines_before + faulty(saved.fault_line(k)), saved.fault_text(k));
                    if isempty(first_fault)
                        first_fault = fault(1);
                    end
                    bad_ids = set_aside(saved, fault, bad_ids, run);
                    if bad_ids >= twinbench.core.catalog.limit('malformed_lines')
                        error('twinbench:limit:faults', '%s', other_kind(path, first_fault));
                    end
                    batch = joined(batch, saved, is_header(used, 1), sound(used, 1));
                end
                state = take_batch(state, batch);
                lines_before = lines_before + numel(used);
                inside_block = inside_block || any(used);
                has_image = has_image || any(is_header & sound);
                advance(numel(chunk));
                chunk = reader.next();
            end
            if inside_block && ~has_image && ~run.is_check
                error('twinbench:nlvd:resultLine', '%s', first_fault);
            end
        end

    end
end

function chunk = long_line(start, path, number, run)
    % Set aside a query line that is past the limit, and return one with a single wrong box.
    query = regexp(char(min(start, 127)), '^[ \t]+[0-9]+:', 'match', 'once');
    message = twinbench.formats.text.long_line_message(path);
    if isempty(query)
        error('twinbench:limit:line', '%s', message);
    end
    run.set_aside('limit:line', 1, @(~) sprintf('%s It is line %d.', message, number));
    box = twinbench.scorers.nlvd.batches.wrong_rows(NaN);
    chunk = uint8([query, sprintf(' [%g, %g, %g, %g, %g]\n', box)]);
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

function bad_ids = set_aside(saved, fault, bad_ids, run)
    % Report the faults, up to the limit on bad ids, and return how many of those there now are.
    so_far = bad_ids + cumsum(saved.fault_is_id);
    run.set_aside('nlvd:resultLine', so_far <= twinbench.core.catalog.limit('malformed_lines'), fault);
    run.note('decimal-coordinates', saved.fractional_rows);
    bad_ids = so_far(end);
end

function message = other_kind(path, first_fault)
    message = sprintf(['%s was not read beyond %d lines without a valid id. If it is JSON, name it ', ...
                       '.json or .jsonl; else write the results with set_results. %s'], ...
                      path, twinbench.core.catalog.limit('malformed_lines'), first_fault);
end

function whole = joined(batch, saved, is_header, is_sound)
    % Put the sound lines and the salvaged ones back in the order of the file.
    count = interleaved(is_sound, batch.box_count, saved.box_count);
    place = interleaved(is_sound, (1:numel(batch.ids))', (1:numel(saved.ids))');
    whole.is_header = is_header;
    whole.ids = interleaved(is_sound, batch.ids, saved.ids);
    whole.box_count = count;
    whole.scores = interleaved(is_sound(twinbench.core.groups.expand([], count)), ...
                               batch.scores, saved.rows(:, 5));
    whole.rows_of = @(lines) joined_rows(batch, saved, is_sound(lines), place(lines), count(lines));
end

function values = joined_rows(batch, saved, is_sound, place, count)
    others = twinbench.scorers.nlvd.batches.rows_in_table(saved.rows, saved.box_count, place(~is_sound));
    values = interleaved(is_sound(twinbench.core.groups.expand([], count)), ...
                         batch.rows_of(place(is_sound)), others);
end

function values = interleaved(marks, marked, others)
    values = zeros(numel(marks), size(others, 2));
    values(marks, :) = marked;
    values(~marks, :) = others;
end
