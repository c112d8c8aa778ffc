classdef drawing
    %DRAWING Draw a query with the boxes that show one cause.

    methods (Static)

        function one = draw(matches, row, cause)
            %DRAW Draw one of a cause's rows.
            %   That is a box, but an entry of the matches if the cause is about true boxes, and an entry of
            %   the detections if the phrase is absent.
            if strcmp(cause, 'box for an absent phrase')
                one = absent(matches, row);
                return
            end
            truth = matches.truth;
            is_about_truth = any(strcmp(cause, {'no answer', 'empty true box'}));
            entry = row;
            if ~is_about_truth
                entry = matches.box_entry(row);
            end
            boxes = twinbench.core.groups.where(matches.box_entry == entry & matches.first_row(entry) > 0);
            copies = twinbench.core.groups.where(matches.copy_entry == entry);
            true_boxes = truth.boxes(matches.copy_truth(copies), :);
            is_faint = ismember(copies, matches.copy(boxes(matches.correct(boxes)))) & is_about_truth;
            one = named(truth, truth.images(matches.image_index(entry)), matches.text(entry), ...
                        matches.score(boxes, 1));
            one.layers = [layer_of('truth', true_boxes(~is_faint, :)), ...
                          layer_of('truth', true_boxes(is_faint, :), {}, true)];

            placed = @(chosen) twinbench.scorers.nlvd.breakdown.coordinates(matches, chosen);
            if is_about_truth
                shown = first_few(boxes);
                one.caption = truth_caption(cause, numel(boxes), size(true_boxes, 1));
            else
                [one, shown, remark] = with_cause(one, matches, row, boxes, cause);
                caption = sprintf('A box has %s: %s.', figures(matches, row), remark);
                one.caption = unless_set_aside(caption, placed(row));
            end
            others = first_few(boxes);
            % Far boxes would shrink a small, loose one until its fault could not be seen.
            others = others(~ismember(others, shown) & ~strcmp(cause, 'loose box'), 1);
            one.layers = [one.layers, predicted_layer(placed(shown), matches.score(shown, 1)), ...
                          predicted_layer(placed(others))];
        end

    end
end

function [one, shown, remark] = with_cause(one, matches, box, boxes, cause)
    shown = box;
    switch cause
        case 'another described object'
            entry = matches.box_entry(box);
            [texts, regions] = regions_of(matches.truth, matches.image_index(entry));
            predicted = twinbench.scorers.nlvd.breakdown.coordinates(matches, box);
            ious = twinbench.kit.boxes.iou(predicted, regions, true);
            [iou, other] = max(ious .* (texts ~= matches.text(entry)));
            label = wording(matches.truth, texts(other));
            one.facts(end + 1, :) = [{'found instead'}, label];
            one.layers(end + 1) = layer_of('context', regions(other, :), label);
            remark = sprintf('it fits another phrase''s region, with IoU %.2f', iou);
        case 'duplicate box'
            shown = [box; boxes(matches.correct(boxes) & matches.copy(boxes) == matches.copy(box))];
            remark = sprintf('the one with %s has already found that true box', figures(matches, shown(2)));
        case 'right box ranked low'
            later = boxes(boxes ~= box);
            [~, best] = max(matches.iou(later));
            shown = [box; later(best)];
            remark = ['it is ranked above one with ', figures(matches, shown(2))];
        case 'loose box'
            remark = 'it overlaps the true box too little';
        case 'box elsewhere'
            remark = 'it fits no described region';
        case 'top edge'
            remark = 'the published tool takes that as 0, since the overlap starts at row -1';
    end
end

function one = absent(matches, entry)
    [truth, detections] = deal(matches.truth, matches.detections);
    image = detections.entry_image(entry);
    text = detections.phrase_text(detections.entry_phrase(entry));
    own = detections.entry_score_start(entry) - 1 + (1:detections.entry_box_count(entry));
    scores = detections.results.scores(own, 1);
    [texts, regions] = regions_of(truth, find(truth.images == image));
    one = named(truth, image, text, scores);
    box = detections.results.bold_boxes(detections.results.bold_start == own(1), :);
    % The regions that the box overlaps most may be what it was taken for.
    most_regions = 3;
    [~, order] = sort(-twinbench.kit.boxes.iou(box, regions, true));
    shown = order(1:min(most_regions, end), 1);
    one.layers = [layer_of('context', regions(shown, :), wording(truth, texts(shown, 1))), ...
                  predicted_layer(box, max(scores))];
    caption = sprintf('A box has score %.3g, but no region of the image has this phrase.', max(scores));
    one.caption = unless_set_aside(caption, box);
end

function caption = unless_set_aside(caption, box)
    if twinbench.scorers.nlvd.batches.are_set_aside(box)
        caption = 'A box could not be used, so it counts as wrong.';
    end
end

function one = named(truth, image, text, scores)
    % A drawing's name, picture and facts.
    most_scores = 10;
    names = twinbench.scorers.nlvd.truth.query_names(truth, image, text);
    one.item = names{1};
    if ~isempty(truth.picture_folder)
        one.picture = fullfile(truth.picture_folder, sprintf('%d.jpg', image));
    end
    one.facts = cell(0, 2);
    if ~isempty(scores)
        listed = numbers(scores(1:min(most_scores, end)));
        rest = repmat({'...'}, 1, double(numel(scores) > most_scores));
        one.facts = {'scores', strjoin([listed, rest], ', ')};
    end
end

function caption = truth_caption(cause, box_count, true_count)
    if strcmp(cause, 'empty true box')
        caption = 'A true box has no area, so no box can overlap it.';
    elseif box_count == 0
        caption = 'The query has no box.';
    else
        caption = sprintf('Of the query''s %d true boxes, some have no box left to answer them.', ...
                          true_count);
    end
end

function [texts, regions] = regions_of(truth, image_index)
    % The text ids and the boxes of an image's regions.
    limit = twinbench.scorers.nlvd.ids.id_limit();
    own = twinbench.core.groups.where(floor(truth.positive / limit) + 1 == image_index);
    [owner, box] = twinbench.core.groups.expand(truth.box_start(own, 1), truth.box_count(own, 1));
    texts = mod(truth.positive(own(owner, 1), 1), limit);
    regions = truth.boxes(box, :);
end

function values = first_few(values)
    values = values(1:min(5, end), :);
end

function words = wording(truth, texts)
    % The phrases, or their ids where the annotations have none.
    words = cell(size(texts));
    for k = 1:numel(texts)
        words(k) = twinbench.scorers.nlvd.truth.phrases_of(truth, texts(k));
        if isempty(words{k})
            words{k} = sprintf('text %d', texts(k));
        end
    end
end

function text = figures(matches, box)
    text = sprintf('score %.3g and IoU %.2f', matches.score(box), matches.iou(box));
end

function texts = numbers(scores)
    texts = arrayfun(@(score) sprintf('%.3g', score), scores(:)', 'UniformOutput', false);
end

function layer = predicted_layer(boxes, scores)
    % Outline the boxes that lie anywhere: with their scores, or else faintly.
    lies = ~twinbench.scorers.nlvd.batches.are_set_aside(boxes);
    if nargin < 2
        layer = layer_of('prediction', boxes(lies, :), {}, true);
    else
        layer = layer_of('prediction', boxes(lies, :), numbers(scores(lies, 1)));
    end
end

function layer = layer_of(role, boxes, varargin)
    % Outline 1-based, inclusive rows [y1, x1, y2, x2] along their pixels' outer edges.
    layer = twinbench.kit.drawings.box_layer(role, boxes(:, [2, 1, 4, 3]) - [1, 1, 0, 0], varargin{:});
end
