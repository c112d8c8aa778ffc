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
            %
            %   For drawings, the few bold lines keep their top box in bold_boxes, and their start in the
            %   scores in bold_start. They are the negative ones with the highest scores, the highest first.
            if ~isempty(run.options.box_format) || ~strcmp(run.options.box_scale, 'pixels')
                error('twinbench:options:value', ...
                      ['box_format and box_scale are for records with an image_id and a text_id. ', ...
                       'Other results are always [y1, x1, y2, x2] in pixels, so leave both options out.']);
            elseif ischar(pred)
                take_batch = @(state, batch) with_batch(state, batch, truth);
                results = joined(twinbench.scorers.nlvd.result_file.file_batches(pred, run, take_batch, ...
                                                                                 no_lines()));
            else
                batch = twinbench.scorers.nlvd.memory.memory_batches(pred, truth, run);
                results = twinbench.scorers.nlvd.results.results_of(batch, truth, run);
            end
        end

        function results = results_of(batches, truth, run)
            %RESULTS_OF The lines of one batch from no result file, whose boxes may well have decimals.
            results = joined(with_batch(no_lines(), batches, truth));
            if ~isempty(truth)
                run.note('fractional-boxes', any(results.boxes ~= floor(results.boxes), 2));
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
            has_id = results.block_image ~= twinbench.scorers.nlvd.batches.no_id();
            images = unique(results.block_image(line_counts > 0 & has_id));
        end

        function count = sampled_lines()
            %SAMPLED_LINES How many lines are enough to judge whether boxes follow another convention.
            count = 20000;
        end

    end
end

function state = no_lines()
    state = struct('parts', {{}}, 'blocks', 0, 'lines', 0, 'located', 0, 'last_image', -1, ...
                   'scores', 0, 'bold_start', zeros(0, 1), 'bold_rows', zeros(0, 5));
end

function results = joined(state)
    none = zeros(0, 1);
    ending = struct('block_image', none, 'block_start', none, 'line_block', none, ...
                    'line_text', none, 'line_box_count', none, 'line_is_unsorted', false(0, 1), ...
                    'scores', 0, 'located_line', none, 'boxes', zeros(0, 4));
    parts = [state.parts{:}, ending];
    for name = fieldnames(ending)'
        results.(name{1}) = vertcat(parts.(name{1}));
    end
    results.bold_start = state.bold_start;
    results.bold_boxes = state.bold_rows(:, 1:4);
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
        is_positive = twinbench.core.groups.find_sorted(query(chosen, 1), truth.positive) > 0;
        may_enter = ~is_positive & query(chosen, 1) >= 0;
        state = with_boldest(state, batch, line(chosen, 1), ~any(part.line_is_unsorted), may_enter);
        chosen = chosen(is_positive, 1);
    end
    part.located_line = state.lines + chosen;
    values = batch.rows_of(line(chosen));
    part.boxes = values(:, 1:4);

    state.parts{end + 1} = part;
    state.blocks = state.blocks + numel(part.block_image);
    state.lines = state.lines + numel(line);
    state.located = state.located + numel(chosen);
    state.scores = state.scores + numel(batch.scores);
    state.last_image = images(end);
end

function state = with_boldest(state, batch, lines, are_sorted, may_enter)
    % Keep the lines with the highest scores so far, and their top boxes. The earlier wins a tie.
    %   LINES are all the batch's lines with boxes, of which only some MAY_ENTER.
    most = 64;  % far more than are drawn, since a protocol may leave some of the lines out
    count = batch.box_count(lines, 1);
    start = twinbench.core.groups.starts_of(count);
    top = batch.scores(start, 1);
    if ~are_sorted
        top = accumarray(twinbench.core.groups.expand([], count), batch.scores, [], @max);
    end
    if numel(state.bold_start) == most
        may_enter = may_enter & top > state.bold_rows(end, 5);
    end
    new = twinbench.core.groups.where(may_enter);
    if isempty(new)
        return
    end
    [~, order] = sort(-top(new, 1));
    new = sort(new(order(1:min(most, end)), 1));
    values = batch.rows_of(lines(new, 1));
    owner = twinbench.core.groups.expand([], count(new, 1));
    values = [state.bold_rows; values(twinbench.core.groups.first_largest(owner, values(:, 5)), :)];
    start = [state.bold_start; state.scores + start(new, 1)];
    [~, order] = sort(-values(:, 5));
    state.bold_start = start(order(1:min(most, end)), 1);
    state.bold_rows = values(order(1:min(most, end)), :);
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
