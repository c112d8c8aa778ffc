classdef pieces
    %PIECES Tell a table that was split, or merged with another, from one that was invented or missed.

    methods (Static)

        function host = find_hosts(found, tables, side)
            %FIND_HOSTS For each row of TABLES with only this SIDE's table: the row it is a piece of, or 0.
            %   A row has a true and a predicted table, or 0. Over a third of a piece's texts are in the
            %   other side's table of a matched pair on its page, and not in that pair's table of its own
            %   side. Over a third of the latter's texts must be in the other side's table too.
            [page, total] = deal(found.page(max(max(tables, [], 2), 1), 1), size(tables, 1));
            [is_matched, is_alone] = deal(all(tables > 0, 2), tables(:, side) > 0 & tables(:, 3 - side) == 0);
            is_near = ismember(page, page(is_matched)) & ismember(page, page(is_alone));
            chosen = reshape((tables .* is_near)', [], 1);
            cells = twinbench.kit.grid_faults.gathered(found.cells, chosen, (1:2 * total)', 2 * total);
            [~, sums] = twinbench.kit.grid_faults.text_sums(cells);
            [table, text] = deal(cells.table(sums(:, 1) > 0, 1), sums(sums(:, 1) > 0, 1));
            [row, is_own] = deal(ceil(table / 2), mod(table - side, 2) == 0);
            largest = twinbench.kit.grid_faults.largest_sum();
            [in_row, on_page] = deal(row * largest + text, page(row, 1) * largest + text);
            is_shared = ismember(in_row, in_row(is_own)) & ismember(in_row, in_row(~is_own));
            filled = twinbench.core.groups.sum_by(row, is_own, total);
            is_host = 3 * twinbench.core.groups.sum_by(row, is_own & is_shared, total) > filled;

            lacked = twinbench.core.groups.where(is_host(row, 1) & ~is_own & ~is_shared);
            [keys, first] = unique(on_page(lacked, 1), 'first');
            hit = twinbench.core.groups.find_sorted(on_page, keys);
            [spare, host] = deal(twinbench.core.groups.where(is_alone(row, 1) & hit > 0), zeros(total, 1));
            if ~isempty(spare)
                [votes, ~, vote] = unique([row(spare), row(lacked(first(hit(spare))))], 'rows');
                count = twinbench.core.groups.sum_by(vote, 1, size(votes, 1));
                best = twinbench.core.groups.first_largest(votes(:, 1), count);
                best = best(3 * count(best) > filled(votes(best, 1)));
                host(votes(best, 1)) = votes(best, 2);
            end
        end

    end
end
