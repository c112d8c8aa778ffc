classdef results
    %RESULTS Result files, and the same content in memory, as columns.

    methods (Static)

        function results = read_results(pred, truth, run)
            %READ_RESULTS A result file, or the same content in memory, as columns in file order.
            %   In memory, PRED is a struct array with an element for each image: image_id, text_ids, and
            %   boxes_and_scores, a cell of n-by-5 matrices [y1, x1, y2, x2, score], 1-based.
            %
            %   A box on a negative query is wrong wherever it lies, so only its score is kept. The
            %   located lines, which also keep their coordinates in boxes, are those with boxes on a
            %   positive query; if TRUTH is [], they are the first SAMPLED_LINES with boxes. After the
            %   scores of all boxes comes a 0, for the published protocol's dummy box.
            state = struct('parts', {{}}, 'blocks', 0, 'lines', 0, 'located', 0, 'last_image', -1);
            take_batch = @(state, batch) with_batch(state, batch, truth);
            if ischar(pred)
                state = read_result_lines(pred, run, take_batch, state);
            else
                state = take_batch(state, struct_lines(pred));
            end
            none = zeros(0, 1);
            ending = struct('block_image', none, 'block_start', none, 'line_block', none, ...
                            'line_text', none, 'line_box_count', none, 'line_is_unsorted', false(0, 1), ...
                            'scores', 0, 'located_line', none, 'boxes', zeros(0, 4));
            parts = [state.parts{:}, ending];
            for name = fieldnames(ending)'
                results.(name{1}) = vertcat(parts.(name{1}));
            end
        end

        function row = first_boxes(results, lines)
            %FIRST_BOXES The row of RESULTS.boxes at which each of these located lines starts.
            starts = twinbench.core.groups.starts_of(results.line_box_count(results.located_line));
            row = starts(twinbench.core.groups.count_up_to(results.located_line, lines), 1);
        end

        function images = answered_images(results)
            %ANSWERED_IMAGES The distinct ids of the images that have a query line.
            line_counts = diff([results.block_start; numel(results.line_block) + 1], 1, 1);
            images = unique(results.block_image(line_counts > 0));
        end

        function count = sampled_lines()
            %SAMPLED_LINES How many lines are enough to judge whether boxes follow another convention.
            count = 20000;
        end

    end
end

function state = with_batch(state, batch, truth)
    line = twinbench.core.groups.where(~batch.is_header);
    block = cumsum(batch.is_header, 1);
    part.block_image = batch.ids(batch.is_header, 1);
    header = twinbench.core.groups.where(batch.is_header);
    part.block_start = state.lines + header - (0:numel(header) - 1)';
    part.line_block = state.blocks + block(line, 1);
    part.line_text = batch.ids(line, 1);
    part.line_box_count = batch.box_count(line, 1);
    part.line_is_unsorted = have_rises(batch.scores, part.line_box_count);
    part.scores = batch.scores;

    % The lines before the batch's first header continue the last block.
    images = [state.last_image; part.block_image];
    chosen = twinbench.core.groups.where(part.line_box_count > 0);
    if isempty(truth)
        chosen = chosen(1:min(end, twinbench.scorers.nlvd.results.sampled_lines() - state.located), 1);
    else
        image_index = twinbench.core.groups.find_sorted(images, truth.images);
        query = (image_index(block(line, 1) + 1, 1) - 1) * twinbench.scorers.nlvd.ids.id_limit() + ...
            part.line_text;
        chosen = chosen(twinbench.core.groups.find_sorted(query(chosen), truth.positive) > 0, 1);
    end
    part.located_line = state.lines + chosen;
    values = batch.rows_of(line(chosen));
    part.boxes = values(:, 1:4);

    state.parts{end + 1} = part;
    state.blocks = state.blocks + numel(part.block_image);
    state.lines = state.lines + numel(line);
    state.located = state.located + numel(chosen);
    state.last_image = images(end);
end

function found = have_rises(scores, count)
    % Whether a score in each line is above the one before it.
    filled = twinbench.core.groups.where(count > 0);
    starts = twinbench.core.groups.starts_of(count(filled));
    rises = [false; scores(2:end, 1) > scores(1:end - 1, 1)];
    rises(starts) = false;
    found = false(size(count));
    found(filled(twinbench.core.groups.count_up_to(starts, find(rises)))) = true;
end

function lines = struct_lines(pred)
    if ~isstruct(pred) || ~all(isfield(pred, {'image_id', 'text_ids', 'boxes_and_scores'}))
        error('twinbench:nlvd:prediction', ['The prediction must be a path or a struct array ', ...
                                            'with image_id, text_ids and boxes_and_scores.']);
    end
    [ids, matrices] = arrayfun(@block_lines, pred(:), 'UniformOutput', false);
    lines.ids = vertcat(zeros(0, 1), ids{:});
    lines.is_header = false(size(lines.ids));
    lines.is_header(twinbench.core.groups.starts_of(cellfun('length', ids))) = true;
    matrices = vertcat(cell(0, 1), matrices{:});
    lines.box_count = cellfun('size', matrices, 1);
    values = full(vertcat(zeros(0, 5), matrices{:}));
    lines.scores = values(:, 5);
    lines.rows_of = @(chosen) rows_in_table(values, lines.box_count, chosen);
end

function values = rows_in_table(values, count, chosen)
    starts = twinbench.core.groups.starts_of(count);
    [~, row] = twinbench.core.groups.expand(starts(chosen), count(chosen));
    values = values(row, :);
end

function [ids, matrices] = block_lines(block)
    if ~isscalar(block.image_id) || ~twinbench.scorers.nlvd.ids.are_ids(block.image_id) || ...
            ~twinbench.scorers.nlvd.ids.are_ids(block.text_ids)
        error('twinbench:nlvd:prediction', ...
              'The prediction''s ids must be whole numbers from 0 to %d.', ...
              twinbench.scorers.nlvd.ids.id_limit() - 1);
    end
    ids = [double(block.image_id); double(block.text_ids(:))];
    matrices = block.boxes_and_scores;
    if ~iscell(matrices) || numel(matrices) ~= numel(block.text_ids)
        error('twinbench:nlvd:prediction', ...
              'Image %d: boxes_and_scores must be a cell with a matrix for each text id.', ids(1));
    end
    matrices = [{[]}; matrices(:)];
    matrices(cellfun('isempty', matrices)) = {zeros(0, 5)};
    sound = cellfun(@isnumeric, matrices) & cellfun('isreal', matrices) & ...
        cellfun('ndims', matrices) == 2 & cellfun('size', matrices, 2) == 5;
    matrices(sound) = cellfun(@double, matrices(sound), 'UniformOutput', false);
    owners = twinbench.core.groups.expand([], cellfun('size', matrices, 1) .* sound);
    sound(owners(~all(isfinite(vertcat(matrices{sound})), 2))) = false;
    if ~all(sound)
        error('twinbench:nlvd:prediction', ['Image %d, text %d: boxes must be rows of five ', ...
                                            'finite numbers, [y1, x1, y2, x2, score].'], ...
              ids(1), ids(find(~sound, 1)));
    end
end

function state = read_result_lines(path, run, take_batch, state)
    % Hand over a result file's usable lines, and note or refuse the others.
    %   It calls STATE = TAKE_BATCH(STATE, BATCH) on consecutive lines. BATCH has a row for each
    %   in is_header, ids and box_count; scores, one for each box; and rows_of, a function from
    %   the lines' indexes to their n-by-5 rows.
    pairs = {'backend', run.options.backend, 'threads', run.options.threads};
    most_faults = twinbench.core.catalog.limit('malformed_lines');
    choice = twinbench.kernels.backends.choose('scan', pairs);
    reader = twinbench.formats.ChunkReader(path, run, 2^22);
    [lines_before, faults] = deal(0);
    [inside_block, has_header] = deal(false);
    chunk = reader.next();
    while ~isempty(chunk)
        lines = twinbench.kernels.scan.scan_lines(chunk, 5, choice);
        is_header = lines.has_colon & reshape(chunk(lines.start), [], 1) > uint8(32);
        used = lines.has_colon & (inside_block | cumsum(is_header) > 0);
        line_number = @(row) lines_before + row;
        if ~all(used)
            run.note('skipped-lines', ~used & ~lines.is_blank, line_number);
            run.note('blank-lines', lines.is_blank, line_number);
        end

        sound = lines.is_sound & lines.label >= 0 & lines.label == floor(lines.label) & ...
            lines.label < twinbench.scorers.nlvd.ids.id_limit() & ~(is_header & lines.row_count > 0);
        faulty = find(used & ~sound, most_faults - faults);
        run.refuse('nlvd:resultLine', numel(faulty), ...
                   @(k) fault(path, chunk, lines.start, faulty(k), line_number(faulty(k))));
        faults = faults + numel(faulty);
        if faults == most_faults
            error('twinbench:limit:faults', ...
                  '%s was not read beyond its first %d malformed lines.', path, faults);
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

function message = fault(path, chunk, starts, row, number)
    ends = [starts(2:end, 1) - 1; numel(chunk)];
    line = chunk(starts(row):ends(row));
    wanted = ['a query line, such as ''3: [y1, x1, y2, x2, score]''. Each box needs five ', ...
              'finite numbers, written with decimal points'];
    if line(1) > uint8(32)
        wanted = 'an image header, such as ''7:''. Query lines start with a tab or a space';
    end
    line((line < 32 & line ~= 9 & line ~= 10) | line > 126) = '?';
    shown = strtrim(char(line));
    message = sprintf('%s, line %d: ''%s'' is not %s, and ids are whole numbers from 0 to %d.', ...
                      path, number, shown(1:min(80, end)), wanted, ...
                      twinbench.scorers.nlvd.ids.id_limit() - 1);
end
