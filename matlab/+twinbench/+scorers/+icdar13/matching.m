classdef matching
    %MATCHING Pair true tables with predicted ones, page by page.

    methods (Static)

        function [matches, used_up] = match(pairs, task, first_come, wrong_removal)
            %MATCH The pairs that are matches, and the result that each of them uses up.
            %   PAIRS has every true table with every result on its sheet: one page of one reading.
            %   With FIRST_COME, true tables choose in turn, rather than the largest overlap going first.
            %   With WRONG_REMOVAL, a region uses up the first of the results that overlap as much.

            takes_anything = first_come && strcmp(task, 'str');
            [~, order] = sortrows([pairs.sheet, pairs.truth * first_come, -pairs.overlap, ...
                                   pairs.result_size * ~takes_anything, pairs.truth, pairs.result]);
            order = order(:);
            if ~takes_anything
                order = order(pairs.overlap(order, 1) > 0, 1);
            end
            if takes_anything || (wrong_removal && strcmp(task, 'reg'))
                [matches, used_up] = match_in_rounds(pairs, order, task);
            else
                taken = twinbench.kit.matching.greedy_match(pairs.truth(order, 1), ...
                                                            pairs.result(order, 1));
                matches = order(taken, 1);
                used_up = pairs.result(matches, 1);
            end
        end

    end
end

function [matches, used_up] = match_in_rounds(pairs, order, task)
    % In a round each sheet takes its first live pair. The competition's tool then strikes off a
    % result that it cannot tell from the match, which a plain greedy matching cannot express.
    pairs.place = (1:numel(pairs.sheet))';
    live = twinbench.core.groups.take(pairs, order);
    matches = zeros(0, 1);
    used_up = zeros(0, 1);
    while ~isempty(live.sheet)
        opens = twinbench.core.groups.opens_run(live.sheet);
        sheet = cumsum(opens);
        firsts = find(opens);
        leader = firsts(sheet, 1);
        same_truth = live.truth == live.truth(leader);
        if strcmp(task, 'reg')
            alike = same_truth & live.overlap == live.overlap(leader);
            used = accumarray(sheet(alike), live.result(alike), [], @min);
        else
            alike = opens | (same_truth & live.result_size == 0 & live.result_size(leader) == 0);
            used = accumarray(sheet(alike), live.result(alike), [], @max);
        end
        matches = [matches; live.place(opens)]; %#ok<AGROW>
        used_up = [used_up; used]; %#ok<AGROW>
        live = twinbench.core.groups.take(live, ~same_truth & live.result ~= used(sheet, 1));
    end
end
