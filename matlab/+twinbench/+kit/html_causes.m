classdef html_causes
    %HTML_CAUSES Why pairs of HTML tables lose points, in TEDS or GriTS.

    methods (Static)

        function builders = tables(data, roots, scores, judge_of)
            %TABLES The builders of the causes of the first of the SCORES, and of their drawings.
            %   SCORES has a row for each metric: its key, and a column of values.
            [metric, score] = scores{1, :};
            weighed = twinbench.core.Lazy(@() weigh(data, roots, [scores{:, 2}], judge_of));
            drawn = @(pair, name) draw(data, weighed.value(), score, pair, name);
            builders = twinbench.kit.causes.tables(@() losses_of(metric, score, weighed.value()), drawn);
        end

    end
end

function names = cause_names()
    names = [{'no table', 'table not read'}, twinbench.kit.grid_faults.kinds(), ...
             {twinbench.kit.table_causes.other()}];
end

function weighed = weigh(data, roots, scores, judge_of)
    % The judge, and in mended a pair's score without each cause, or NaN if it does not have it.
    pairs = reshape(1:numel(roots), 2, [])';
    [is_wrong, is_unscored] = deal(any(scores < 1 - twinbench.kit.items.noise(), 2), any(roots == 0, 2));
    % What scores nothing is tried once more, as the protocol strict reads it.
    anywhere = twinbench.kit.html_tables.first_tables(data.markup, data.as_markdown);
    is_retried = all(scores == 0, 2) & any(anywhere ~= roots, 2);
    roots(is_retried, :) = anywhere(is_retried, :);
    judge = judge_of(roots);
    is_retried = is_retried & all(anywhere > 0, 2);
    [if_absent, if_read, if_other] = deal(NaN(size(is_wrong)));
    if any(is_retried)
        if_read(is_retried) = judge.score(pairs(is_retried, :));
    end
    if_absent((is_unscored | is_retried) & isnan(if_read)) = 1;
    by_kind = twinbench.kit.table_causes.mended_scores(judge, pairs, is_wrong & ~is_unscored & ~is_retried);
    mended = [if_absent, if_read, by_kind];
    if_other(is_wrong & all(isnan(mended), 2)) = 1;
    weighed = struct('judge', judge, 'mended', [mended, if_other]);
end

function losses = losses_of(metric, score, weighed)
    [names, total] = deal(cause_names(), numel(score));
    found = cell(size(names));
    for k = 1:numel(names)
        gains = weighed.mended(:, k) - score;
        own = twinbench.core.groups.where(~isnan(gains));
        worst = own(twinbench.kit.items.largest_first(gains(own)));
        mended = (sum(score) + sum(gains(own))) / total;
        found{k} = twinbench.kit.causes.cause(names{k}, numel(own), total, mended, worst);
    end
    losses = struct('metric', metric, 'score', mean(score), 'causes', [found{:}]);
end

function drawing = draw(data, weighed, score, pair, name)
    [place, judge] = deal(find(strcmp(cause_names(), name)), weighed.judge);
    if place == 1
        drawing = judge.draw([2 * pair - 1, 0], name);
        why = 'The answer has no table, or one too large to compare.';
        if isempty(drawing.grids)
            why = 'The truth has no cells.';
        elseif ~data.answered(pair)
            why = 'There is no usable answer.';
        end
        drawing.caption = [why, drawing.caption];
    else
        drawing = twinbench.kit.table_causes.draw_pair(judge, 2 * pair - [1, 0], name, score(pair), ...
                                                       weighed.mended(pair, place));
    end
    if place <= 2 && ~isempty(data.texts{2 * pair})
        drawing.facts = {'answer', twinbench.kit.table_causes.quoted(data.texts{2 * pair})};
    end
    drawing.item = data.names{pair};
end
