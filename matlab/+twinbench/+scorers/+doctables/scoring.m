classdef scoring
    %SCORING Score each page by its matched tables.

    methods (Static)

        function scored = score(data, run)
            %SCORE Score the pages by TEDS, and by the edit distance or GriTS.
            found = checked(data, run);
            scored = twinbench.scorers.doctables.scoring.score_pages(data, found, run);
            if run.has('markup-compared')
                edits = twinbench.scorers.doctables.matching.edit_shares(found, ...
                                                                         scored.detail.matches.rows, run);
                scored.parts.edit = edits .* scored.parts.counted;
            elseif has_grits(run)
                scored.parts = twinbench.core.values.with_fields(scored.parts, grid_parts(found, run));
            end
        end

        function scored = score_pages(data, found, run)
            %SCORE_PAGES Give each page its TEDS. A page that the protocol leaves out has 0 in every part.
            %   The detail has data, found, matches and shares: of each page's score, what rests on each
            %   true and on each predicted table.
            matches = twinbench.scorers.doctables.matching.match_trees(found, run);
            note_matches(found, matches, data.truth.names, run);
            [n_gt, n_pred] = deal(found.counts(:, 1), found.counts(:, 2) + found.unread);
            sides = [1, ~run.has('invented-tables-free')];
            tables = [n_gt, n_pred] * sides';
            counted = tables > 0 & (data.is_given | ~run.has('missing-pages-skipped'));
            shares = twinbench.kit.rates.ratio(counted, tables) * sides;

            teds_sum = by_page(found, matches.rows, matches.teds);
            teds_s_sum = by_page(found, matches.rows, matches.teds_s);
            parts = struct('teds', twinbench.kit.rates.ratio(sum(sides) * teds_sum, tables), ...
                           'teds_s', twinbench.kit.rates.ratio(sum(sides) * teds_s_sum, tables), ...
                           'counted', double(counted), 'n_gt', n_gt .* counted, 'n_pred', ...
                           n_pred .* counted, ...
                           'teds_sum', teds_sum, 'teds_s_sum', teds_s_sum);
            detail = struct('data', data, 'found', found, 'matches', matches, 'shares', shares);
            scored = struct('item', {data.truth.names}, 'score', max(parts.teds, 0), 'parts', parts, ...
                            'detail', detail);
        end

        function metrics = reduce(sums, run)
            %REDUCE The means over pages, and the rates over tables and slots.
            metrics = {'teds', sums.teds ./ sums.counted
                       'teds_s', sums.teds_s ./ sums.counted
                       'n_gt', sums.n_gt
                       'teds_recall', twinbench.kit.rates.ratio(sums.teds_sum, sums.n_gt)
                       'teds_s_recall', twinbench.kit.rates.ratio(sums.teds_s_sum, sums.n_gt)};
            if run.has('markup-compared')
                metrics(end + 1, :) = {'edit', sums.edit ./ sums.counted};
            end
            if has_grits(run)
                metrics = [metrics
                           {'n_pred', sums.n_pred
                            'teds_precision', share(sums.teds_sum, sums.n_pred)
                            'teds_f1', twinbench.kit.rates.ratio(2 * sums.teds_sum, sums.n_gt + sums.n_pred)}
                           grid_rates(sums, 'top')
                           grid_rates(sums, 'con')
                           {'acc_top', twinbench.kit.rates.ratio(sums.exact_top, sums.n_gt)
                            'acc_con', twinbench.kit.rates.ratio(sums.exact_con, sums.n_gt)}];
            end
        end

        function metrics = more_metrics(scored, ~)
            %MORE_METRICS The TEDS of each page that counts.
            counted = scored.parts.counted > 0;
            metrics = [strcat(scored.item(counted), {'/teds'}), num2cell(scored.parts.teds(counted))];
        end

        function check(data, run)
            %CHECK Find the tables, which notes what the protocols read differently and applies the limits.
            checked(data, run);
        end

    end
end

function found = checked(data, run)
    [found, names] = deal(twinbench.scorers.doctables.candidates.find_candidates(data, run), ...
                          data.truth.names);
    n_pred = found.counts(:, 2) + found.unread;
    run.note('missing-pages-skipped', ~data.is_given, names, 'total', numel(names));
    run.note('no-tables', ~any(n_pred));
    % A run that scores has its truth, though an Evaluator's batch and some checks have none.
    if run.has_labels()
        twinbench.scorers.doctables.candidates.require_tables(found, data, run);
        run.note('invented-tables-free', n_pred > found.counts(:, 1), names);
        twinbench.scorers.doctables.mixups.note_mixups(found, names, run);
    end
end

function answer = has_grits(run)
    answer = ~(run.has('markup-compared') || run.has('invented-tables-free'));
end

function parts = grid_parts(found, run)
    slots = prod(found.cells.shape, 2);
    is_true = (1:numel(slots))' <= sum(found.counts(:, 1));
    parts.gt_slots = twinbench.core.groups.sum_by(found.page, slots .* is_true, numel(found.unread));
    parts.pred_slots = twinbench.core.groups.sum_by(found.page, slots .* ~is_true, numel(found.unread));
    for measure = {'top', 'con'; 'union', 'subsequence'}
        [chosen, sums, is_exact] = twinbench.scorers.doctables.matching.match_grids(found, measure{2}, run);
        parts.(measure{1}) = by_page(found, chosen, sums);
        parts.(['exact_', measure{1}]) = by_page(found, chosen, is_exact);
    end
end

function metrics = grid_rates(sums, name)
    [precision, recall] = deal(share(sums.(name), sums.pred_slots), share(sums.(name), sums.gt_slots));
    metrics = {['precision_', name], precision
               ['recall_', name], recall
               ['grits_', name], twinbench.kit.rates.f1(precision, recall)};
end

function note_matches(found, matches, names, run)
    larger = @(values) max(twinbench.kit.table_pairs.by_pair(values, found.pairs(matches.rows, :)), [], 2);
    is_wrong = matches.teds < 1 - twinbench.kit.items.noise();
    run.note('matched-on-markup', prod(found.counts, 2) > 1, names);
    run.note('markup-compared', is_wrong);
    run.note('inline-tags-counted', is_wrong & larger(found.trees.elements) > larger(found.trees.count));
    run.note('root-not-counted', is_wrong);
    if run.has('markup-compared')
        is_unusual = by_page(found, matches.rows, larger(found.is_unusual)) > 0;
        is_unsure = (found.is_unsure | matches.is_tied | is_unusual) & found.counts(:, 1) > 0;
        run.note('published-approximate', is_unsure, names);
    end
end

function sums = by_page(found, chosen, values)
    sums = twinbench.core.groups.sum_by(found.page(found.pairs(chosen, 1)), values, numel(found.unread));
end

function values = share(part, whole)
    % A share of nothing is 1.
    values = part ./ whole;
    values(whole == 0) = 1;
end
