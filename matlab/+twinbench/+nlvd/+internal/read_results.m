function results = read_results(pred, truth, options, run)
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
        pairs = {'backend', options.backend, 'threads', options.threads};
        state = twinbench.nlvd.internal.read_result_lines(pred, pairs, run, take_batch, state);
    else
        state = take_batch(state, struct_lines(pred));
    end
    none = zeros(0, 1);
    ending = struct('block_image', none, 'line_block', none, 'line_text', none, ...
                    'line_box_count', none, 'line_is_unsorted', false(0, 1), 'scores', 0, ...
                    'located_line', none, 'boxes', zeros(0, 4));
    parts = [state.parts{:}, ending];
    for name = fieldnames(ending)'
        results.(name{1}) = vertcat(parts.(name{1}));
    end
end

function state = with_batch(state, batch, truth)
    line = twinbench.core.groups.where(~batch.is_header);
    block = cumsum(batch.is_header, 1);
    part.block_image = batch.ids(batch.is_header, 1);
    part.line_block = state.blocks + block(line, 1);
    part.line_text = batch.ids(line, 1);
    part.line_box_count = batch.box_count(line, 1);
    part.line_is_unsorted = have_rises(batch.scores, part.line_box_count);
    part.scores = batch.scores;

    % The lines before the batch's first header continue the last block.
    images = [state.last_image; part.block_image];
    chosen = twinbench.core.groups.where(part.line_box_count > 0);
    if isempty(truth)
        chosen = chosen(1:min(end, twinbench.nlvd.internal.sampled_lines() - state.located), 1);
    else
        image_index = twinbench.core.groups.find_sorted(images, truth.images);
        query = (image_index(block(line, 1) + 1, 1) - 1) * twinbench.nlvd.internal.id_limit() + ...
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
    if ~isscalar(block.image_id) || ~twinbench.nlvd.internal.are_ids(block.image_id) || ...
            ~twinbench.nlvd.internal.are_ids(block.text_ids)
        error('twinbench:nlvd:prediction', ...
              'The prediction''s ids must be whole numbers from 0 to %d.', ...
              twinbench.nlvd.internal.id_limit() - 1);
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
