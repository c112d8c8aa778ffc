classdef rivals
    %RIVALS How much each box overlaps its rivals: the boxes of its group that have another label.

    methods (Static)

        function largest = largest_iou(boxes, others, pairs)
            %LARGEST_IOU Each box's largest IoU with a rival among OTHERS, or 0, as a column.
            %   Both have corners, which are finite rows [low, low, high, high] of inclusive pixels, and for
            %   each row a group from 1 and a label. The groups of OTHERS never fall. PAIRS choose the back
            %   end.

            choice = twinbench.kernels.backends.choose('rivals', pairs);
            group_count = max([boxes.group; others.group; 0]);
            edges = cumsum([0; twinbench.core.groups.sum_by(others.group, 1, group_count)]);
            if ~isempty(choice.mex)
                largest = choice.mex(boxes.corners', boxes.label, int64(boxes.group - 1), others.corners', ...
                                     others.label, int64(edges), choice.threads);
                return
            end

            largest = zeros(numel(boxes.group), 1);
            [group, order] = sort(boxes.group);
            for places = twinbench.core.groups.runs_of(group)
                own = order(places{1}, 1);
                against = edges(group(places{1}(1))) + 1:edges(group(places{1}(1)) + 1);
                ious = all_ious(boxes.corners(own, :), others.corners(against, :));
                ious(boxes.label(own, 1) == others.label(against, 1)') = 0;
                largest(own) = max([largest(own, 1), ious], [], 2);
            end
        end

    end
end

function ious = all_ious(a, b)
    % The IoU of every pair, without listing the pairs; 0 or NaN where none meet.
    side = @(k) max(min(a(:, k + 2), b(:, k + 2)') - max(a(:, k), b(:, k)') + 1, 0);
    area = @(edges) (edges(:, 3) - edges(:, 1) + 1) .* (edges(:, 4) - edges(:, 2) + 1);
    shared = side(1) .* side(2);
    ious = shared ./ (area(a) + area(b)' - shared);
end
