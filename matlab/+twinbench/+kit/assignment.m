classdef assignment
    %ASSIGNMENT Pair the items of two sides one to one, so that the total weight is as large as it can be.

    methods (Static)

        function partner = assign(weights)
            %ASSIGN The column of each row, or 0. As many are paired as the smaller side has.
            %   Of the matchings whose totals tie, the first row takes the earliest column that it can,
            %   then the second row, and so on. Having no column comes last.
            [height, width] = size(weights);
            partner = zeros(height, 1);
            if isempty(weights)
                return
            end
            wide = weights;
            if height > width
                wide = weights';
            end
            noise = twinbench.kit.items.noise();
            % Usually each item of the smaller side can simply have its favourite.
            [~, favourite] = max(wide >= max(wide, [], 2) - noise, [], 2);
            if all(diff(sort(favourite)))
                if height <= width
                    partner = favourite;
                else
                    partner(favourite) = 1:width;
                end
                return
            end
            [holder, is_tight] = heaviest(wide, noise);
            if height <= width
                [~, partner] = sort(holder);
                partner = earliest(partner, is_tight, height);
            else
                partner = earliest(holder, is_tight', height);
            end
            partner = partner(1:height) .* (partner(1:height) <= width);
        end

        function [group, left, right] = list_pairs(counts)
            %LIST_PAIRS The group, the left item and the right item of every pair within a group.
            %   A row of COUNTS has a group's numbers of left and right items. Each side's items are
            %   numbered group after group, and the pairs come by left item and then by right.
            [group, place] = twinbench.core.groups.expand(zeros(size(counts, 1), 1), prod(counts, 2));
            first = cumsum(counts, 1) - counts + 1;
            left = first(group, 1) + floor(place ./ counts(group, 2));
            right = first(group, 2) + mod(place, counts(group, 2));
        end

        function [chosen, weights] = assign_groups(counts, bounds, weigh)
            %ASSIGN_GROUPS ASSIGN within each group, and give the rows of the chosen pairs in LIST_PAIRS.
            %   WEIGH(ROWS) gives those pairs' weights, of which none may exceed its entry in BOUNDS. A
            %   matching that wins while its rivals still have their bounds wins outright, so most pairs
            %   are never weighed. WEIGHTS has the weight of each pair that was, as every chosen pair
            %   is, and the bounds of the others.
            thrifty_rounds = 4;
            sizes = prod(counts, 2);
            first = twinbench.core.groups.starts_of(sizes);
            group = twinbench.core.groups.expand(first, sizes);
            [weights, is_weighed] = deal(bounds, false(size(group)));
            [is_chosen, undecided] = deal(sizes(group, 1) == 1, twinbench.core.groups.where(sizes > 1));
            rounds = 0;
            while true
                for k = undecided'
                    own = first(k):first(k) + sizes(k) - 1;
                    partner = twinbench.kit.assignment.assign(reshape(weights(own), [], counts(k, 1))');
                    is_chosen(own) = (1:counts(k, 2))' == partner';
                end
                is_due = is_chosen & ~is_weighed;
                if ~any(is_due)
                    chosen = twinbench.core.groups.where(is_chosen);
                    return
                end
                rounds = rounds + 1;
                if rounds > thrifty_rounds  % These groups' bounds do not tell the pairs apart.
                    is_open = twinbench.core.groups.sum_by(group, is_due, numel(sizes)) > 0;
                    is_due = is_open(group, 1) & ~is_weighed;
                end
                weights(is_due) = weigh(twinbench.core.groups.where(is_due));
                is_weighed = is_weighed | is_due;
                % A matching stands while its group's weights are what it was chosen by.
                changes = twinbench.core.groups.sum_by(group, is_due & weights ~= bounds, numel(sizes));
                undecided = twinbench.core.groups.where(changes > 0 & sizes > 1);
            end
        end

    end
end

function [holder, is_tight] = heaviest(weights, noise)
    % Solve a matrix that is at least as wide as high, by the Hungarian method. Rows of zeros make it
    % square. HOLDER has each column's row. A matching is among the best if, and only if, all its pairs
    % are tight.
    [height, width] = size(weights);
    [holder, row_price, column_price] = deal(zeros(width, 1));
    for new_row = 1:height
        % Dijkstra's search for the cheapest chain of moves that ends in a free column.
        loss = Inf(width, 1);
        before = zeros(width, 1);
        is_seen = false(width, 1);
        row = new_row;
        column = 0;
        least = 0;
        while row > 0
            through = least + row_price(row) + column_price - weights(row, :)';
            is_closer = through < loss & ~is_seen;
            loss(is_closer) = through(is_closer);
            before(is_closer) = column;
            least = min(loss(~is_seen));
            [~, column] = max((loss == least & ~is_seen) .* (1 + (holder == 0)));
            is_seen(column) = true;
            row = holder(column);
        end
        rise = zeros(width, 1);
        rise(is_seen) = least - loss(is_seen);
        column_price = column_price + rise;
        held = holder(holder > 0);
        row_price(held) = row_price(held) - rise(holder > 0);
        row_price(new_row) = row_price(new_row) - least;
        while before(column) > 0
            holder(column) = holder(before(column));
            column = before(column);
        end
        holder(column) = new_row;
    end
    holder(holder == 0) = height + 1:width;
    is_tight = row_price + column_price' - [weights; zeros(width - height, width)] <= noise;
end

function partner = earliest(partner, is_tight, height)
    % Give each of the first HEIGHT rows in turn the earliest column that the later ones can yield.
    for row = 1:height
        is_later = (1:numel(partner))' > row;
        is_wanted = is_tight(row, partner)';
        if ~any(is_later & is_wanted & partner < partner(row))
            continue
        end
        % A later row can yield its column if it can take this row's, or one that is yielded.
        takes_from = zeros(size(partner));
        givers = row;
        while ~isempty(givers)
            [is_taker, giver] = max(is_tight(:, partner(givers)) & (is_later & takes_from == 0), [], 2);
            takes_from(is_taker > 0) = givers(giver(is_taker > 0));
            givers = find(is_taker);
        end
        offers = [find(takes_from > 0 & is_wanted); row];
        [~, best] = min(partner(offers));
        chain = offers(best);
        while chain(end) ~= row
            chain(end + 1) = takes_from(chain(end)); %#ok<AGROW>
        end
        partner(chain) = partner(chain([2:end, 1]));
    end
end
