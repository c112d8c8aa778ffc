classdef budgets
    %BUDGETS Choose the items to leave out where many share one limit on time or memory.

    methods (Static)

        function marked = over_budget(costs, most)
            %OVER_BUDGET Mark the fewest items without which the COSTS add up to at most MOST.
            %   Those are the dearest ones, and of equals the later ones. MOST is not below 0.

            [sorted, order] = sort(costs(:));
            marked = false(numel(costs), 1);
            marked(order) = cumsum(sorted) > most;
        end

    end
end
