classdef scoring
    %SCORING Count each page's true, predicted and correct tables or relations.

    methods (Static)

        function scored = score(data, run)
            %SCORE Score each page. One with no table on either side is right.
            note_layout(data.truth, run);
            note_layout(data.pred, run);
            note_missing(data, run);
            run.note('unreadable-counts-tables', data.malformed & ~strcmp(run.options.track, 'A'));
            [thresholds, names] = thresholds_of(run);
            detail = twinbench.scorers.ctdar.scoring.count_pages(data, thresholds, run);
            parts = cell2struct(num2cell([detail.n_gt, detail.n_pred, detail.correct], 1), ...
                                [{'n_gt', 'n_pred'}, names], 2);
            page_score = weighted_f1(parts, run);
            page_score(per_page([data.truth.table_page; data.pred_page], data) == 0) = 1;
            scored = struct('item', {data.pages}, 'score', page_score, 'parts', parts, 'detail', detail);
        end

        function metrics = reduce(sums, run)
            %REDUCE The competition's ranking score, then the rates and counts at each threshold.
            [thresholds, names] = thresholds_of(run);
            correct = cell2mat(cellfun(@(name) sums.(name), names, 'UniformOutput', false));
            precision = twinbench.kit.rates.ratio(correct, sums.n_pred);
            recall = twinbench.kit.rates.ratio(correct, sums.n_gt);
            metrics = [{'wavg_f1', weighted_f1(sums, run)}
                       at_thresholds('precision', thresholds, precision)
                       at_thresholds('recall', thresholds, recall)
                       at_thresholds('f1', thresholds, twinbench.kit.rates.f1(precision, recall))
                       at_thresholds('correct', thresholds, correct)
                       {'n_gt', sums.n_gt; 'n_pred', sums.n_pred}];
        end

        function check(data, run)
            %CHECK Note the missing pages, what the protocols read differently, and what is past a limit.
            note_missing(data, run);
            note_layout(data.pred, run);
            % Only pairing the outlines and laying the cells out shows whether they are within the limits.
            least = min(thresholds_of(run));
            if run.has_labels() && strcmp(run.options.track, 'A')
                twinbench.scorers.ctdar.scoring.table_pairs(data, least, run);
            elseif run.has_labels()
                cell_pairs(data, least, run, run.aside());
            end
            twinbench.scorers.ctdar.relations.find_relations(data.pred, true, run);
        end

        function detail = count_pages(data, thresholds, run)
            %COUNT_PAGES Match tables and, on tracks B1 and B2, compare the relations of their cells.
            %   DETAIL has data and each page's n_gt, n_pred and correct, which is by threshold. On those
            %   tracks its compared has the relations truth and pred, and mapped: each true cell's
            %   predicted cell or 0 at each threshold. It marks each predicted cell that is_unplaced.
            true_page = data.truth.table_page;
            pred_page = data.pred_page;
            compared = [];
            hits = cell(size(thresholds));
            if strcmp(run.options.track, 'A')
                pairs = twinbench.scorers.ctdar.scoring.table_pairs(data, min(thresholds), run);
                partners = twinbench.scorers.ctdar.matching.match_tables(pairs, numel(true_page), ...
                                                                         thresholds, run);
                hits = cellfun(@nonzeros, num2cell(partners, 1), 'UniformOutput', false);
            else
                compared = compare_relations(data, thresholds, run);
                true_page = true_page(data.truth.cell_table(compared.truth.first));
                % A cell that was set aside counts as one false relation, so that its loss is no gain.
                cells = [compared.pred.first; find(compared.is_unplaced)];
                pred_page = pred_page(data.pred.cell_table(cells));
                shared = @twinbench.scorers.ctdar.relations.shared_relations;
                is_found = cell(size(thresholds));
                for k = 1:numel(thresholds)
                    [is_found{k}, hits{k}] = shared(compared.truth, compared.pred, compared.mapped(:, k));
                end
                note_blanks(data, compared, is_found{1}, run);
            end

            n_gt = per_page(true_page, data);
            if run.has('missing-files-halved')
                missing = find(is_missing(data));
                n_gt(missing(1:2:end)) = 0;
            end
            if run.has('unreadable-counts-tables')
                tables = per_page(data.truth.table_page, data);
                n_gt(data.malformed) = tables(data.malformed);
            end
            correct = cellfun(@(chosen) per_page(pred_page(chosen), data), hits, 'UniformOutput', false);
            detail = struct('data', data, 'compared', compared, 'n_gt', n_gt, ...
                            'n_pred', per_page(pred_page, data), 'correct', [correct{:}]);
        end

        function pairs = table_pairs(data, least, run)
            %TABLE_PAIRS The true and predicted tables of one page with an IoU of at least LEAST.
            pairs = twinbench.kit.overlaps.close_pairs(data.truth.tables, data.truth.table_page, ...
                                                       data.pred.tables, data.pred_page, least, ...
                                                       run.has('self-crossing-lobe'), run);
        end

    end
end

function pairs = cell_pairs(data, least, run, matching)
    % The close cells of matched tables. The notes on that match go to MATCHING.
    [truth, pred, threshold] = deal(data.truth, data.pred, run.entry.data.table_threshold);
    pairs = twinbench.scorers.ctdar.scoring.table_pairs(data, threshold, run);
    partner = twinbench.scorers.ctdar.matching.match_tables(pairs, numel(truth.table_page), threshold, ...
                                                            matching);
    partner = twinbench.scorers.ctdar.matching.skip_tables(pairs, partner, truth.table_page, matching);
    pairs = twinbench.kit.overlaps.close_pairs(truth.cells, partner(truth.cell_table, 1), ...
                                               pred.cells, pred.cell_table, least, ...
                                               run.has('self-crossing-lobe'), run);
end

function compared = compare_relations(data, thresholds, run)
    pairs = cell_pairs(data, min(thresholds), run, run);
    compared.mapped = twinbench.scorers.ctdar.matching.map_cells(pairs, data.truth, data.pred, ...
                                                                 thresholds, run);
    wrap = run.has('negative-index-wraps');
    find_relations = @twinbench.scorers.ctdar.relations.find_relations;
    compared.truth = find_relations(data.truth, wrap, run.for_truth());
    [compared.pred, compared.is_unplaced] = find_relations(data.pred, wrap, run);
end

function note_blanks(data, compared, is_found, run)
    % Note the relations found at the lowest threshold whose cells lie another distance apart.
    found = twinbench.core.groups.take(compared.truth, is_found);
    between = @twinbench.scorers.ctdar.relations.blanks_between;
    differs = between(data.truth, found.first, found.second, found.vertical) ~= ...
        between(data.pred, compared.mapped(found.first, 1), compared.mapped(found.second, 1), found.vertical);
    page = data.truth.table_page(data.truth.cell_table(found.first(differs)));
    run.note('other-blanks', numel(page), @(~) data.pages{min(page)}, 'total', numel(differs));
end

function [thresholds, names] = thresholds_of(run)
    % The competition's thresholds as a row, and the part that counts the correct items at each.
    thresholds = run.entry.data.thresholds';
    names = arrayfun(@(t) sprintf('correct_%d', round(100 * t)), thresholds, 'UniformOutput', false);
end

function metrics = at_thresholds(name, thresholds, values)
    keys = arrayfun(@(t) sprintf('%s@%g', name, t), thresholds, 'UniformOutput', false);
    metrics = [keys; num2cell(values, 1)]';
end

function values = weighted_f1(counts, run)
    % The mean of F1 over the thresholds, each weighted by itself.
    [thresholds, names] = thresholds_of(run);
    % Weights in tenths add up exactly, so that a perfect result gets exactly 1.
    weights = round(10 * thresholds');
    correct = cell2mat(cellfun(@(name) counts.(name), names, 'UniformOutput', false));
    values = twinbench.kit.rates.ratio(2 * (correct * weights), sum(weights) * (counts.n_gt + counts.n_pred));
end

function counts = per_page(page, data)
    counts = twinbench.core.groups.sum_by(page, 1, numel(data.pages));
end

function marked = is_missing(data)
    marked = ~(data.answered | data.unreadable);
end

function note_missing(data, run)
    run.note('missing-files-halved', is_missing(data), data.pages, 'total', numel(data.pages));
end

function note_layout(layout, run)
    areas = [layout.tables.area; layout.cells.area];
    run.note('self-crossing-lobe', areas(:, 2) < areas(:, 1) * (1 - 1e-9));
    run.note('negative-index-wraps', layout.is_negative);
    is_reversed = any(layout.spans(:, 3:4) < layout.spans(:, 1:2), 2);
    run.note('reversed-spans', is_reversed & ~layout.is_unplaced, layout.cells.source_of);
end
