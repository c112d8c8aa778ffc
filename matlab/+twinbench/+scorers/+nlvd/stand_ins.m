classdef stand_ins
    %STAND_INS Count the blocks and lines whose ids cannot be read as wrong answers.
    %   The published protocol leaves out what is not answered, so dropping them would raise the score.
    %   Each stands for an image, or a query of its block, that has no answer, and all its boxes are wrong.

    methods (Static)

        function results = with_stand_ins(results, truth)
            %WITH_STAND_INS Give those blocks and lines their ids.
            %   A block for which no image is left keeps NO_ID.
            no_id = twinbench.scorers.nlvd.batches.no_id();
            bad_block = results.block_image == no_id;
            bad_line = results.line_text == no_id;
            if ~any(bad_block) && ~any(bad_line)
                return
            end
            edges = [results.block_start; numel(results.line_block) + 1];

            blocks = find(bad_block & diff(edges, 1, 1) > 0);
            lacking = lacking_images(results, truth);
            count = min(numel(blocks), numel(lacking));
            results.block_image(blocks(1:count)) = lacking(1:count);
            % A line whose block lacks none becomes an extra query.
            extra_text = twinbench.scorers.nlvd.ids.id_limit() - 1;
            for block = reshape(unique(results.line_block(bad_line)), 1, [])
                own = (edges(block):edges(block + 1) - 1)';
                lines = own(bad_line(own));
                listed = twinbench.scorers.nlvd.truth.listed_texts(truth, results.block_image(block));
                lacking = [lacking_texts(listed, results.line_text(own)); repmat(extra_text, size(lines))];
                results.line_text(lines) = lacking(1:numel(lines));
            end
            results = located(results, bad_block(results.line_block, 1) | bad_line, truth);
        end

    end
end

function images = lacking_images(results, truth)
    % The images that are asked something and have no line, in the dataset's order.
    asked = truth.images(twinbench.scorers.nlvd.truth.asked_counts(truth) > 0);
    answered = twinbench.scorers.nlvd.results.answered_images(results);
    images = truth.order(ismember(truth.order, asked) & ~ismember(truth.order, answered));
end

function texts = lacking_texts(listed, answered)
    % The ids that are LISTED more often than they are ANSWERED, in that order.
    [sorted, by_id] = sort(listed);
    times = zeros(size(listed));
    times(by_id) = twinbench.core.groups.place_in_run(sorted);
    answered = sort(answered);
    lines = twinbench.core.groups.count_below(answered, listed + 1) - ...
        twinbench.core.groups.count_below(answered, listed);
    texts = listed(times > lines, 1);
end

function results = located(results, is_wrong, truth)
    % Give coordinates that match nothing to the wrong lines that now answer a positive query.
    [count, before] = deal(results.line_box_count, results.located_line);
    image_index = twinbench.core.groups.find_sorted(results.block_image, truth.images);
    query = (image_index(results.line_block, 1) - 1) * twinbench.scorers.nlvd.ids.id_limit() + ...
        results.line_text;
    after = twinbench.core.groups.where(twinbench.core.groups.find_sorted(query, truth.positive) > 0 & ...
                                        count > 0);
    is_read = ~is_wrong(after(twinbench.core.groups.expand([], count(after))));
    was_read = ~is_wrong(before(twinbench.core.groups.expand([], count(before))));
    boxes = twinbench.scorers.nlvd.batches.wrong_rows(zeros(numel(is_read), 1));
    boxes(is_read, 1:4) = results.boxes(was_read, :);
    results.located_line = after;
    results.boxes = boxes(:, 1:4);
end
