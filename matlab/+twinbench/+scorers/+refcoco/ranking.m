classdef ranking
    %RANKING Bring predicted boxes to pixels, and rank those of each expression.

    methods (Static)

        function boxes = rows_of(boxes, selection)
            %ROWS_OF Some of the boxes.
            boxes = twinbench.core.groups.take(boxes, selection);
        end

        function corners = as_corners(boxes, rule, box_format)
            %AS_CORNERS The numbers under an answer RULE as corners, still at the scale of their writing.
            numbers = boxes.(['by_', rule]);
            corners = twinbench.kit.box_formats.as_corners(numbers, box_format);
            formats = twinbench.kit.box_options.formats();
            for place = reshape(unique(boxes.own_format(boxes.own_format > 0)), 1, [])
                is_own = boxes.own_format == place;
                corners(is_own, :) = twinbench.kit.box_formats.as_corners(numbers(is_own, :), formats{place});
            end
        end

        function ranked = best_first(boxes, pixels)
            %BEST_FIRST The rows that have a box, by expression and then by rank.
            ranked = twinbench.core.groups.where(~any(isnan(pixels), 2));
            keys = [boxes.item, -boxes.score, -double(pixels)];
            % Unscored boxes keep their order.
            keys(isnan(boxes.score), 2:end) = 0;
            [~, order] = sortrows(keys(ranked, :));
            ranked = ranked(order, 1);
        end

    end
end
