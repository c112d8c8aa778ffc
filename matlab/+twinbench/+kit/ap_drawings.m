classdef ap_drawings
    %AP_DRAWINGS Draw a box that ap_causes blames, among its neighbours.

    methods (Static)

        function [image, drawing] = draw(verdicts, row, name)
            %DRAW The image of a row of the cause NAME, and its drawing without item or frame.
            most_neighbours = 5; % of each side
            [task, pred, truths] = deal(verdicts.task, verdicts.pred, verdicts.task.truths);
            word = strtok(name);
            caption = strrep(caption_of(word), '{noun}', task.noun);
            if any(strcmp(word, {'missed', 'ground'}))
                [image, label, found, wanted] = deal(truths.image(row), truths.label(row), zeros(0, 1), row);
            else
                [image, label, found] = deal(pred.image(row), pred.label(row), row);
                wanted = repmat(pred.partner(row), double(pred.partner(row) > 0), 1);
                if strcmp(word, 'duplicate') && verdicts.taker(wanted) > 0
                    found = [row; verdicts.taker(wanted)];
                end
                subject = sprintf('A detection with the score %.3g', pred.score(row));
                caption = strrep(caption, '{it}', subject);
                % Rounding down keeps an IoU on its side of each threshold.
                caption = strrep(caption, '{iou}', sprintf('%.2f', floor(100 * pred.iou(row) + 1e-9) / 100));
            end
            facts = fact(task, '', label);
            if strcmp(word, 'other')
                facts = [fact(task, 'detected ', label); fact(task, 'true ', truths.label(wanted))];
            end

            is_drawable = pred.takes_part & ~isnan(pred.box(:, 1));
            rivals = twinbench.core.groups.where(is_drawable & pred.image == image);
            [~, order] = sort(-pred.score(rivals));
            rivals = neighbours(rivals(order, 1), pred.label, label, found, most_neighbours);
            others = twinbench.core.groups.where(truths.image == image);
            others = neighbours(others, truths.label, label, wanted, most_neighbours);
            layers = [layer(task, label, 'context', truths, others(~truths.is_counted(others)), true), ...
                      layer(task, label, 'truth', truths, others(truths.is_counted(others)), true), ...
                      layer(task, label, 'prediction', pred, rivals, true), ...
                      layer(task, label, 'truth', truths, wanted, false), ...
                      layer(task, label, 'prediction', pred, found(is_drawable(found)), false)];
            drawing = struct('layers', layers, 'caption', caption, 'facts', {facts});
        end

    end
end

function caption = caption_of(word)
    % By the first word of the cause.
    captions = {'loose', '{it} has an IoU of only {iou} with the truth that it finds.'
                'unusable', 'A detection was set aside, and counts as a false one.'
                'negative', '{it} is for a description that fits nothing in this image.'
                'duplicate', '{it} lies on a truth that another has taken, with an IoU of {iou}.'
                'other', '{it} lies on a truth of another {noun}, with an IoU of {iou}.'
                'misplaced', '{it} has an IoU of only {iou} with the nearest truth of its {noun}.'
                'background', '{it} fits no truth of any {noun}.'
                'missed', 'No detection finds this truth.'
                'ground', 'An id in the ground truth keeps this truth from being found.'};
    caption = captions{strcmp(captions(:, 1), word), 2};
end

function pair = fact(task, side, label)
    kinds = {'category', 'description'};
    pair = {[side, kinds{1 + task.is_description(label)}], task.label_name{label}};
end

function one = layer(task, subject, role, boxes, row, is_faint)
    labels = cell(numel(row), 1);
    for k = 1:numel(row)
        label = boxes.label(row(k));
        words = task.label_name(label);
        if task.is_description(label)
            % A description is too long to write at a box, and the SUBJECT stands among the facts.
            words = repmat({'another description'}, 1, double(label ~= subject));
        end
        if isfield(boxes, 'score')
            words = [words, {sprintf('%.3g', boxes.score(row(k)))}]; %#ok<AGROW>
        end
        labels{k} = strjoin(words(~cellfun('isempty', words)), ' ');
    end
    corners = twinbench.kit.boxes.corners(boxes.box(row, :));
    one = twinbench.kit.drawings.box_layer(role, corners, labels, is_faint);
end

function row = neighbours(row, labels, label, shown, most)
    % The first rows with this label, or with any if none has it, besides those that are SHOWN.
    is_own = labels(row, 1) == label;
    row = row((is_own | ~any(is_own)) & ~ismember(row, shown), 1);
    row = row(1:min(numel(row), most), 1);
end
