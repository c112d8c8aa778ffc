classdef matching
    %MATCHING Pair true tables with predicted ones, page by page.
    %   The naive twin is match in tests/naive/icdar13.py.

    methods (Static)

        function [truth, pred, pairs] = candidates(data, measure, across_pages)
            %CANDIDATES The true and the predicted tables to score, and the pairs that could be matched.
            %   TRUTH and PRED have each table's row in its layout, its variant and its size. PAIRS has
            %   every true table with every predicted one of its group: one page of one variant.
            [truth, pred] = sides(data, measure);
            page = [data.truth.layout.page(truth.row, 1); data.pred.page(pred.row, 1)];
            [~, ~, group] = unique([[truth.variant; pred.variant], page * ~across_pages], 'rows');
            group = group(:);
            count = numel(truth.row);
            is_set_aside = data.is_set_aside(data.pred.file(pred.row, 1), 1);
            pred_group = group(count + 1:end, 1) .* ~is_set_aside;
            [pairs.truth, pairs.pred] = twinbench.kit.matching.pairs_within(group(1:count, 1), ...
                                                                            pred_group);
            pairs.group = group(pairs.truth, 1);
            pairs.overlap = measure.overlaps(truth.row(pairs.truth, 1), pred.row(pairs.pred, 1));
            pairs.pred_size = pred.size(pairs.pred, 1);
        end

        function [matches, used_up] = match(pairs, task, first_come, wrong_removal)
            %MATCH The pairs that are matches, and the predicted table that each of them uses up.
            %   Pairs that overlap are taken one to one: the largest overlap first, then the smaller
            %   prediction, then in the order of the files.
            %
            %   With FIRST_COME, true tables choose in turn. For str they then go by overlap alone, even
            %   of 0. With WRONG_REMOVAL, for reg, a match uses up the first of the regions that overlap
            %   as much.
            accepts_no_overlap = first_come && strcmp(task, 'str');
            turn = pairs.truth * first_come;
            sizes = pairs.pred_size * ~accepts_no_overlap;
            [~, order] = sortrows([pairs.group, turn, -pairs.overlap, sizes, pairs.truth, pairs.pred]);
            order = order(:);
            if ~accepts_no_overlap
                order = order(pairs.overlap(order, 1) > 0, 1);
            end
            if accepts_no_overlap || (wrong_removal && strcmp(task, 'reg'))
                [matches, used_up] = match_in_rounds(pairs, order, task);
            else
                taken = twinbench.kit.matching.greedy_match(pairs.truth(order, 1), pairs.pred(order, 1));
                matches = order(taken, 1);
                used_up = pairs.pred(matches, 1);
            end
        end

    end
end

function [truth, pred] = sides(data, measure)
    truth_count = numel(data.truth.layout.file);
    truth.row = twinbench.core.groups.where(measure.is_scored(1:truth_count));
    truth.variant = data.truth.layout.file(truth.row, 1);
    truth.size = measure.size(truth.row, 1);

    % Each variant gets a copy of its document's predicted tables.
    pred_rows = twinbench.core.groups.where(measure.is_scored(truth_count + 1:end));
    counts = twinbench.core.groups.sum_by(data.pred.file(pred_rows), 1, numel(data.truth.documents));
    starts = twinbench.core.groups.starts_of(counts);
    document = data.truth.document;
    [pred.variant, place] = twinbench.core.groups.expand(starts(document), counts(document));
    pred.row = pred_rows(place, 1);
    pred.size = measure.size(truth_count + pred.row, 1);
end

function [matches, used_up] = match_in_rounds(pairs, order, task)
    % Match as the competition's tool does, which may use up another table than the match.
    %
    % For reg it uses up the first region that overlaps the true one as much as the match does. For
    % str, a match with no relations uses up the last candidate that has none. In each round, every
    % group takes the first of its pairs that are left.
    pairs.place = (1:numel(pairs.group))';
    left = twinbench.core.groups.take(pairs, order);
    matches = zeros(0, 1);
    used_up = zeros(0, 1);
    while ~isempty(left.group)
        opens = twinbench.core.groups.opens_run(left.group);
        group = cumsum(opens);
        firsts = find(opens);
        taken = firsts(group, 1);
        same_truth = left.truth == left.truth(taken);
        if strcmp(task, 'reg')
            tied = same_truth & left.overlap == left.overlap(taken);
            used = accumarray(group(tied), left.pred(tied), [], @min);
        else
            both_empty = left.pred_size == 0 & left.pred_size(taken) == 0;
            tied = opens | (same_truth & both_empty);
            used = accumarray(group(tied), left.pred(tied), [], @max);
        end
        matches = [matches; left.place(opens)]; %#ok<AGROW>
        used_up = [used_up; used]; %#ok<AGROW>
        left = twinbench.core.groups.take(left, ~same_truth & left.pred ~= used(group, 1));
    end
end
