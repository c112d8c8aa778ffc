classdef memory
    %MEMORY Read a prediction in memory, whose rows are 1-based.

    methods (Static)

        function batch = memory_batches(pred, truth, run)
            %MEMORY_BATCHES The lines of a struct array as one batch, with a wrong box for each bad one.
            if ~isstruct(pred) || ~all(isfield(pred, {'image_id', 'text_ids', 'boxes_and_scores'}))
                error('twinbench:nlvd:prediction', ['The prediction must be a path or a struct array ', ...
                                                    'with image_id, text_ids and boxes_and_scores, or ', ...
                                                    'records with an image_id and a text_id.']);
            end
            images = checked_ids({pred.image_id});
            is_bad = images == twinbench.scorers.nlvd.batches.no_id();
            if ~isempty(images) && all(is_bad) && ~run.is_check
                error('twinbench:nlvd:prediction', '%s', bad_image(1));
            end
            run.set_aside('nlvd:prediction', is_bad, @(row) bad_image(row));

            [ids, counts, tables] = deal(cell(size(images)));
            % An image that was set aside counts as one fault, whatever it holds.
            runs = {run, run.aside()};
            advance = twinbench.core.progress.start('Reading the prediction', numel(images));
            for k = 1:numel(images)
                [ids{k}, counts{k}, tables{k}] = block_of(images(k), pred(k), truth, runs{1 + is_bad(k)});
                advance(1);
            end
            count = vertcat(zeros(0, 1), counts{:});
            values = vertcat(zeros(0, 5), tables{:});
            batch.is_header = false(size(count));
            batch.is_header(twinbench.core.groups.starts_of(cellfun('length', ids))) = true;
            batch.ids = vertcat(zeros(0, 1), ids{:});
            batch.box_count = count;
            batch.scores = values(:, 5);
            batch.rows_of = @(lines) twinbench.scorers.nlvd.batches.rows_in_table(values, count, lines);
        end

    end
end

function message = bad_image(row)
    message = sprintf('The id of the prediction''s image number %d %s', row, not_an_id());
end

function text = not_an_id()
    text = sprintf('is not a whole number from 0 to %d.', twinbench.scorers.nlvd.ids.id_limit() - 1);
end

function [ids, count, table] = block_of(image, block, truth, run)
    % The ids and the box counts of the header and the lines, and the rows.
    [texts, matrices] = lines_of(image, block, truth, run);
    has_id = texts ~= twinbench.scorers.nlvd.batches.no_id();
    if ~all(has_id)
        run.set_aside('nlvd:prediction', ~has_id, ...
                      @(row) sprintf('Image %d: text id number %d %s', image, row, not_an_id()));
    end
    matrices(cellfun('isempty', matrices)) = {zeros(0, 5)};
    sound = cellfun(@isnumeric, matrices) & cellfun('isreal', matrices) & ...
        cellfun('ndims', matrices) == 2 & cellfun('size', matrices, 2) == 5;
    matrices(sound) = cellfun(@double, matrices(sound), 'UniformOutput', false);
    matrices(~sound) = cellfun(@(given) NaN(max(1, size(given, 1) * ismatrix(given)), 5), ...
                               matrices(~sound), 'UniformOutput', false);
    ids = [image; texts];
    count = [0; cellfun('size', matrices, 1)];
    table = full(vertcat(zeros(0, 5), matrices{:}));
    is_bad = ~all(isfinite(table), 2);
    if any(is_bad)
        line = twinbench.core.groups.expand([], count(2:end));
        place = twinbench.core.groups.place_in_run(line);
        message = ['Image %d, text %d: box %d is not a row of five finite numbers, ', ...
                   '[y1, x1, y2, x2, score], on the CPU.'];
        run.set_aside('nlvd:prediction', is_bad & has_id(line, 1), ...
                      @(row) sprintf(message, image, texts(line(row)), place(row)));
        table(is_bad, :) = twinbench.scorers.nlvd.batches.wrong_rows(table(is_bad, 5));
    end
end

function [texts, matrices] = lines_of(image, block, truth, run)
    % The text id of each line, and the rows as they were given.
    texts = checked_ids(block.text_ids);
    matrices = block.boxes_and_scores(:);
    if iscell(matrices) && numel(matrices) == numel(texts)
        return
    end
    run.set_aside('nlvd:prediction', 1, ...
                  @(~) sprintf('Image %d: the answers must give a table of boxes for each text id.', image));
    texts = zeros(0, 1);
    if ~isempty(truth)
        texts = twinbench.scorers.nlvd.truth.listed_texts(truth, image);
    end
    matrices = cell(size(texts));
end

function ids = checked_ids(given)
    ids = twinbench.scorers.nlvd.ids.as_ids(given);
    ids(~twinbench.scorers.nlvd.ids.id_marks(ids)) = twinbench.scorers.nlvd.batches.no_id();
end
