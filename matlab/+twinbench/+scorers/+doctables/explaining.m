classdef explaining
    %EXPLAINING The tables behind the scores of pages.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables. Those by page leave out the pages that do not count.
            [detail, parts] = deal(scored.detail, scored.parts);
            items = struct('item', {scored.item}, 'score', scored.score, 'teds', parts.teds, ...
                           'teds_s', parts.teds_s, 'n_gt', parts.n_gt, 'n_pred', parts.n_pred);
            items = twinbench.core.groups.take(items, parts.counted > 0);
            judged = twinbench.core.Lazy(@() judged_tables(detail));
            tables.items = @() items;
            tables.curves = ...
                @() twinbench.kit.rates.share_curves({'teds', items.teds; 'teds_s', items.teds_s});
            tables.errors = @() error_table(judged.value(), numel(items.item));
            tables.tables = @() table_table(detail, judged.value());
            weighed = twinbench.core.Lazy(@() twinbench.scorers.doctables.causes.weigh(scored, ...
                                                                                       judged.value(), run));
            draw = @(row, name) twinbench.scorers.doctables.drawing.draw(detail, judged.value(), ...
                                                                         weighed.value(), row, name);
            caused = twinbench.kit.causes.tables(@() getfield(weighed.value(), 'losses'), draw);
            tables = twinbench.core.values.with_fields(tables, caused);
        end

    end
end

function names = outcome_names()
    names = {'correct'; 'page not answered'; 'missed'; 'too large'; 'invented'; 'wrong rows and columns'
             'wrong rows'; 'wrong columns'; 'wrong spans or tags'; 'wrong text or markup'};
end

function judged = judged_tables(detail)
    % A row for each true table, and for each predicted one without a match, by page.
    [found, matches, noise] = deal(detail.found, detail.matches, twinbench.kit.items.noise());
    [true_count, pairs] = deal(sum(found.counts(:, 1)), found.pairs(matches.rows, :));
    extra = reshape(setdiff(true_count + 1:numel(found.page), pairs(:, 2)), [], 1);
    page = [found.page(1:true_count, 1); found.page(extra, 1); ...
            twinbench.core.groups.expand([], found.unread)];
    [tables, teds] = deal(zeros(numel(page), 2));
    tables(1:true_count, 1) = 1:true_count;
    tables([true_count + (1:numel(extra))'; pairs(:, 1)], 2) = [extra; pairs(:, 2)];
    teds(pairs(:, 1), :) = [matches.teds, matches.teds_s];

    [has_true, has_pred, shapes] = deal(tables(:, 1) > 0, tables(:, 2) > 0, [0, 0; found.cells.shape]);
    sizes = [shapes(tables(:, 1) + 1, :), shapes(tables(:, 2) + 1, :)];
    differs = sizes(:, 1:2) ~= sizes(:, 3:4);
    fits = [teds(:, 1) > 1 - noise, ...
            ~detail.data.answered(page, 1), ...
            has_true & ~has_pred, ...
            ~has_true & ~has_pred, ...
            ~has_true, ...
            all(differs, 2), ...
            differs, ...
            teds(:, 2) < 1 - noise, ...
            true(size(page))];
    [~, outcome] = max(fits, [], 2);
    lost = (1 - teds(:, 1)) .* sum(detail.shares(page, :) .* [has_true, has_pred | ~has_true], 2);
    [~, order] = sort(page);
    judged = struct('page', page, 'tables', tables, 'sizes', sizes, 'outcome', outcome, 'teds', teds, ...
                    'lost', lost);
    judged = twinbench.core.groups.take(judged, order);
end

function content = table_table(detail, judged)
    [page, true_count, names] = deal(detail.found.page, sum(detail.found.counts(:, 1)), outcome_names());
    number = [0; twinbench.core.groups.place_in_run(page(1:true_count))
              twinbench.core.groups.place_in_run(page(true_count + 1:end))];
    content = struct('page', {detail.data.truth.names(judged.page, 1)}, ...
                     'gt_table', number(judged.tables(:, 1) + 1), 'pred_table', ...
                     number(judged.tables(:, 2) + 1), ...
                     'outcome', {names(judged.outcome)}, 'teds', judged.teds(:, 1), 'teds_s', ...
                     judged.teds(:, 2), ...
                     'gt_rows', judged.sizes(:, 1), 'gt_columns', judged.sizes(:, 2), ...
                     'pred_rows', judged.sizes(:, 3), 'pred_columns', judged.sizes(:, 4));
end

function content = error_table(judged, pages)
    names = outcome_names();
    has = double((2:numel(names))' == judged.outcome');
    content = struct('error', {names(2:end)}, 'count', sum(has, 2), 'teds_lost', ...
                     sum(has .* judged.lost', 2) / pages);
end
