classdef box_fits
    %BOX_FITS Fit boxes to their targets where most pairs may be wrong.
    %   BOXES is n-by-4-by-k: k versions of n boxes, each version fitted by itself. TARGET is n-by-4.
    %   A fit starts from the value on which most pairs agree, and then weighs each pair by its
    %   overlap. Both languages must find the same, so nothing is drawn at random.

    methods (Static)

        function boxes = moved(boxes, scale, offset)
            %MOVED The boxes times SCALE plus OFFSET, whose two columns are for x and y.
            boxes = boxes .* [scale, scale] + [offset, offset];
        end

        function grades = closeness(ious)
            %CLOSENESS Grade each IoU from 0, for a miss, to 500. Whole numbers have exact sums.
            grades = max(floor(1000 * ious - 499.5), 0);
        end

        function [scale, offset] = fit_axes(boxes, target, with_offset)
            %FIT_AXES A 1-by-2-by-k scale and offset for x and y; NaN where nothing fits.
            if with_offset
                scale = commonest(sides_of(target) ./ sides_of(boxes), true);
                offset = commonest(centres(target) - scale .* centres(boxes), false);
            else
                scale = commonest(centres(target) ./ centres(boxes), true);
                offset = zeros(size(scale));
            end
            for pass = 1:rounds()
                % Least squares on the edges: about their mean with an offset, else about the origin.
                weight = weights(twinbench.kit.box_fits.moved(boxes, scale, offset), target);
                start = with_offset * mean_of(centres(boxes), weight);
                goal = with_offset * mean_of(centres(target), weight);
                a = boxes - [start, start];
                b = target - [goal, goal];
                scale = mean_of(centres(a .* b), weight) ./ mean_of(centres(a .* a), weight);
                offset = goal - scale .* start;
            end
        end

        function boxes = without_bias(boxes, target)
            %WITHOUT_BIAS Move each edge by one share of its box's size.
            %   That is the fault of a detector, not of a format.
            sides = [sides_of(boxes), sides_of(boxes)];
            gaps = (target - boxes) ./ sides;
            share = commonest(gaps, false);
            gaps(~isfinite(gaps)) = 0;
            for pass = 1:rounds()
                share = mean_of(gaps, weights(boxes + share .* sides, target));
            end
            boxes = boxes + share .* sides;
        end

        function best = fit_images(boxes, target, image, by_scale)
            %FIT_IMAGES The n-by-1-by-k IoUs once each run of IMAGE has the scale, or shift, that suits it.
            %   Each of an image's first pairs proposes what would bring its own centres together.
            proposals = 12;
            opens = twinbench.core.groups.opens_run(image);
            first = find(opens);
            group = cumsum(opens);
            counts = diff([first; numel(group) + 1]);
            here = centres(boxes);
            if by_scale
                [scale, offset] = deal(centres(target) ./ here, zeros(size(here)));
            else
                [scale, offset] = deal(ones(size(here)), centres(target) - here);
            end
            best = zeros(size(boxes(:, 1, :)));
            most = best(first, 1, :);
            for k = 0:min(max(counts), proposals) - 1
                proposer = first(group) + mod(k, counts(group));
                proposed = twinbench.kit.box_fits.moved(boxes, scale(proposer, :, :), offset(proposer, :, :));
                ious = twinbench.kit.boxes.iou(proposed, target, false);
                so_far = cumsum(cat(1, 0 * best(1, 1, :), twinbench.kit.box_fits.closeness(ious)), 1);
                support = so_far(first + counts, 1, :) - so_far(first, 1, :);
                is_better = support(group, 1, :) > most(group, 1, :);
                best(is_better) = ious(is_better);
                most = max(support, most);
            end
        end

    end
end

function value = commonest(values, are_ratios)
    % Down the rows, the middle of the narrowest range that holds a sixth.
    values(~isfinite(values) | (are_ratios & values <= 0)) = NaN;
    values = sort(values, 1);
    count = size(values, 1);
    step = max(floor(count / 12), 1);
    low = values(1:end - 2 * step, :, :);
    high = values(2 * step + 1:end, :, :);
    if are_ratios
        [~, narrowest] = min(high ./ low, [], 1);
    else
        [~, narrowest] = min(high - low, [], 1);
    end
    value = reshape(values(narrowest(:) + step + count * (0:numel(narrowest) - 1)'), size(narrowest));
end

function weight = weights(boxes, target)
    % The fourth power leaves the chance overlaps of wrong pairs next to no say.
    ious = twinbench.kit.boxes.iou(boxes, target, false);
    weight = (ious .* ious) .* (ious .* ious);
end

function value = mean_of(values, weight)
    value = sum(values .* weight, 1) ./ sum(weight, 1);
end

function points = centres(boxes)
    points = (boxes(:, 1:2, :) + boxes(:, 3:4, :)) / 2;
end

function sides = sides_of(boxes)
    sides = boxes(:, 3:4, :) - boxes(:, 1:2, :);
end

function count = rounds()
    count = 2;
end
