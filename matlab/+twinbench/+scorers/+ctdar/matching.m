classdef matching
    %MATCHING Match tables and map cells, and count the pairings that the quirks change.

    methods (Static)

        function found = match_tables(pairs, count, thresholds, run)
            %MATCH_TABLES The prediction that each of COUNT true tables takes at each threshold, or 0.

            [~, by_iou] = sort(-pairs.iou);
            first = partners(pairs, (1:numel(by_iou))', count, thresholds, false);
            found = partners(pairs, by_iou, count, thresholds, false);
            run.note('first-match', any(first ~= found, 2));
            if run.has('first-match')
                found = first;
            end
        end

        function partner = skip_tables(pairs, partner, table_page, run)
            %SKIP_TABLES PARTNER, or under table-skip the match that passes over every other table.

            % A table that is passed over leaves its prediction to a later one, so all pairs count again.
            open_to = partner(pairs.left, 1) == pairs.right | run.has('first-match');
            pairs = twinbench.core.groups.take(pairs, open_to);
            has_next = [table_page(2:end, 1) == table_page(1:end - 1, 1); false];
            skipping = zeros(size(partner));
            used = false(max([pairs.right; 0]), 1);
            next_free = 1;
            for k = 1:numel(pairs.left)
                left = pairs.left(k);
                if left >= next_free && ~used(pairs.right(k))
                    skipping(left) = pairs.right(k);
                    used(pairs.right(k)) = true;
                    next_free = left + 1 + has_next(left);
                end
            end
            run.note('table-skip', partner > 0 & skipping == 0);
            if run.has('table-skip')
                partner = skipping;
            end
        end

        function mapped = map_cells(pairs, truth, pred, thresholds, run)
            %MAP_CELLS The predicted cell that each true cell maps to at each threshold, or 0.

            [~, by_iou] = sortrows([-pairs.iou, truth.spans(pairs.left, :), pred.spans(pairs.right, :)]);
            orders = {by_iou(:), (1:numel(by_iou))'};
            mapping = @(first, shared) partners(pairs, orders{1 + first}, ...
                                                size(truth.spans, 1), ...
                                                thresholds, shared);
            first = run.has('first-match');
            shared = run.has('many-to-one-cells');
            mapped = mapping(first, shared);
            run.note('first-match', any(mapped ~= mapping(~first, shared), 2));
            run.note('many-to-one-cells', any(mapped ~= mapping(first, ~shared), 2));
        end

    end
end

function found = partners(pairs, order, count, thresholds, shared)
    % The prediction that each of COUNT true items takes at each threshold, or 0.
    %   PAIRS are preferred in ORDER. With SHARED, a prediction can be taken more than once.

    found = zeros(count, numel(thresholds));
    for k = 1:numel(thresholds)
        adequate = order(pairs.iou(order) >= thresholds(k));
        left = pairs.left(adequate);
        right = pairs.right(adequate);
        if shared
            accepted = twinbench.core.groups.is_first(left);
        else
            accepted = twinbench.kit.matching.greedy_match(left, right);
        end
        found(left(accepted), k) = right(accepted);
    end
end
