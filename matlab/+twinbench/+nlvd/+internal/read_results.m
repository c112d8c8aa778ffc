function results = read_results(pred, notes)
    %READ_RESULTS A result file, or the same content in memory, as columns in file order.
    %   In memory, PRED is a struct array with an element for each image: image_id, text_ids, and
    %   boxes_and_scores, a cell of n-by-5 matrices [y1, x1, y2, x2, score], 1-based.

    if ischar(pred)
        lines = twinbench.nlvd.internal.read_result_lines(pred, notes);
    else
        lines = struct_lines(pred);
    end
    % In a check, the header of the first lines may have been malformed and dropped.
    block = cumsum(lines.is_header);
    is_query = ~lines.is_header & block > 0;
    lines.values(1:sum(lines.box_count(block == 0)), :) = [];
    results.block_image = lines.ids(lines.is_header, 1);
    results.line_block = block(is_query, 1);
    results.line_text = lines.ids(is_query, 1);
    results.line_box_count = lines.box_count(is_query, 1);
    results.boxes = lines.values(:, 1:4);
    results.scores = lines.values(:, 5);
end

function lines = struct_lines(pred)
    if ~isstruct(pred) || ~all(isfield(pred, {'image_id', 'text_ids', 'boxes_and_scores'}))
        error('twinbench:nlvd:prediction', ['The prediction must be a path or a struct array ', ...
                                            'with image_id, text_ids and boxes_and_scores.']);
    end
    [ids, matrices] = arrayfun(@block_lines, pred(:), 'UniformOutput', false);
    lines.ids = vertcat(zeros(0, 1), ids{:});
    lines.is_header = false(size(lines.ids));
    lines.is_header(twinbench.internal.starts_of(cellfun('length', ids))) = true;
    matrices = vertcat(cell(0, 1), matrices{:});
    lines.box_count = cellfun('size', matrices, 1);
    lines.values = vertcat(zeros(0, 5), matrices{:});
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
    owners = twinbench.internal.expand([], cellfun('size', matrices, 1) .* sound);
    sound(owners(~all(isfinite(vertcat(matrices{sound})), 2))) = false;
    if ~all(sound)
        error('twinbench:nlvd:prediction', ['Image %d, text %d: boxes must be rows of five ', ...
                                            'finite numbers, [y1, x1, y2, x2, score].'], ...
              ids(1), ids(find(~sound, 1)));
    end
end
