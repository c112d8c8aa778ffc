classdef scoring
    %SCORING Count each page's true, predicted and correct tables or relations.

    methods (Static)

        function items = score(data, options, quirks, run, thresholds)
            %SCORE Match tables and, on tracks B1 and B2, compare the relations of their cells.
            %   ITEMS has a row for each page, with what it adds to the totals. Its correct has a column
            %   for each of THRESHOLDS, by default the competition's. For its compared, see RELATION_KEYS.

            entry = twinbench.core.catalog.entry('ctdar');
            rules = entry.data;
            if nargin > 4
                rules.thresholds = thresholds;
            end
            rules.thresholds = reshape(rules.thresholds, 1, []);
            rules.lobe = ismember('self-crossing-lobe', quirks);
            truth = data.truth;
            found = data.results.layout;
            note_layout(truth, run);
            note_layout(found, run);
            found.table_page = data.results.page(found.table_page, 1);
            structure = ~strcmp(options.track, 'A');
            items.compared = [];
            if structure
                items.compared = compare_relations(truth, found, rules, quirks, run);
                [true_tables, found_tables, hits] = count_relations(truth, found, items.compared);
            else
                [true_tables, found_tables, hits] = count_tables(truth, found, rules, quirks, run);
            end

            n = numel(data.pages);
            per_page = @(pages) twinbench.core.groups.sum_by(pages, 1, n);
            items.thresholds = rules.thresholds;
            items.data = data;
            items.missing = missing_pages(data.pages, data.results, run);
            items.unreadable = per_page(data.results.page(data.results.unreadable)) > 0;
            items.n_gt = per_page(truth.table_page(true_tables));
            items.n_pred = per_page(found.table_page(found_tables));
            correct = cellfun(@(tables) per_page(found.table_page(tables)), hits, 'UniformOutput', false);
            items.correct = [correct{:}];

            missing = find(items.missing);
            run.note('unreadable-counts-tables', nnz(items.unreadable) * structure);
            if ismember('missing-files-halved', quirks)
                items.n_gt(missing(1:2:end)) = 0;
            end
            if ismember('unreadable-counts-tables', quirks)
                tables = per_page(truth.table_page);
                items.n_gt(items.unreadable) = tables(items.unreadable);
            end
        end

        function [keys, values] = reduce(items, ~, ~)
            %REDUCE Sum the counts over pages; a ratio with nothing below the line is 0.

            n_gt = sum(items.n_gt);
            n_pred = sum(items.n_pred);
            correct = sum(items.correct, 1);
            precision = correct / max(n_pred, 1);
            recall = correct / max(n_gt, 1);
            f1 = 2 * precision .* recall ./ (precision + recall + (correct == 0));
            wavg_f1 = twinbench.scorers.ctdar.scoring.weighted_f1(correct, n_gt, n_pred, items.thresholds);

            keys = {'wavg_f1'};
            for name = {'precision', 'recall', 'f1', 'correct'}
                keys = [keys, arrayfun(@(t) sprintf('%s@%g', name{1}, t), items.thresholds, ...
                                       'UniformOutput', false)]; %#ok<AGROW>
            end
            keys = [keys, {'n_gt', 'n_pred'}];
            values = [wavg_f1, precision, recall, f1, correct, n_gt, n_pred];
        end

        function [answered, total] = check(pred, gt, options, run)
            %CHECK How many pages have a well-formed result, and how many pages there are.

            with_cells = twinbench.scorers.ctdar.reading.reads_cells(options);
            [truth, pages, total] = deal([]);
            if ~(isnumeric(gt) && isempty(gt))
                truth = twinbench.scorers.ctdar.reading.read_truth(gt, options, run.for_truth());
                pages = truth.pages;
                total = numel(pages);
            end
            results = twinbench.scorers.ctdar.reading.read_results(pred, pages, with_cells, run);
            run.refuse_each(numel(results.faults), 'twinbench:xml:malformed', @(k) results.faults{k});
            if ~isempty(truth)
                missing_pages(pages, results, run);
            end
            twinbench.scorers.ctdar.reading.note_emptiness(results.layout, 'prediction', with_cells, run);
            twinbench.scorers.ctdar.mixups.note_mixups(results, truth, run);
            note_layout(results.layout, run);
            % Only laying the cells out shows whether their spans are within the limits.
            twinbench.scorers.ctdar.relations.find_relations(results.layout, true);
            answered = nnz(~results.unreadable);
        end

        function f1 = weighted_f1(correct, n_gt, n_pred, thresholds)
            %WEIGHTED_F1 wavg_f1 for each row of counts; CORRECT has a column for each threshold.

            % Weights in tenths add up exactly, so that a perfect result gets exactly 1.
            weights = round(10 * thresholds(:));
            f1 = 2 * (correct * weights) ./ (sum(weights) * max(n_gt + n_pred, 1));
        end

        function [wanted, given] = relation_keys(compared, column)
            %RELATION_KEYS Numbers for the true and predicted relations, equal if one maps to the other.
            %   COMPARED has both sides' relations as wanted and given, the cell_count of the prediction,
            %   and mapped: the predicted cell of each true one, with a COLUMN for each threshold.

            % An unmapped cell is 0, which is in no predicted relation.
            key = @(first, second, vertical) (first * (compared.cell_count + 1) + second) * 2 + vertical;
            wanted = key(compared.mapped(compared.wanted.first, column), ...
                         compared.mapped(compared.wanted.second, column), compared.wanted.vertical);
            given = key(compared.given.first, compared.given.second, compared.given.vertical);
        end

        function [answered, total] = coverage(data)
            %COVERAGE How many pages have a well-formed result, and how many pages there are.

            answered = nnz(~data.results.unreadable);
            total = numel(data.pages);
        end

    end
end

function [true_tables, found_tables, hits] = count_tables(truth, found, rules, quirks, run)
    % The table of each true item, of each predicted one, and of each correct one by threshold.
    true_tables = 1:numel(truth.table_page);
    found_tables = 1:numel(found.table_page);
    pairs = table_pairs(truth, found, min(rules.thresholds), rules);
    partners = twinbench.scorers.ctdar.matching.match_tables(pairs, numel(true_tables), rules.thresholds, ...
                                                             quirks, run);
    hits = arrayfun(@(k) partners(partners(:, k) > 0, k), 1:size(partners, 2), ...
                    'UniformOutput', false);
end

function compared = compare_relations(truth, found, rules, quirks, run)
    pairs = table_pairs(truth, found, rules.table_threshold, rules);
    partner = twinbench.scorers.ctdar.matching.match_tables(pairs, numel(truth.table_page), ...
                                                            rules.table_threshold, quirks, run);
    partner = twinbench.scorers.ctdar.matching.skip_tables(pairs, partner, truth.table_page, quirks, run);
    pairs = twinbench.kit.overlaps.close_pairs(truth.cells, partner(truth.cell_table, 1), ...
                                               found.cells, found.cell_table, ...
                                               min(rules.thresholds), rules.lobe);
    mapped = twinbench.scorers.ctdar.matching.map_cells(pairs, truth, found, rules.thresholds, quirks, run);

    wrap = ismember('negative-index-wraps', quirks);
    compared = struct('wanted', twinbench.scorers.ctdar.relations.find_relations(truth, wrap), ...
                      'given', twinbench.scorers.ctdar.relations.find_relations(found, wrap), ...
                      'mapped', mapped, 'cell_count', numel(found.cell_table));
end

function [true_tables, found_tables, hits] = count_relations(truth, found, compared)
    % As COUNT_TABLES, where the items are relations.
    true_tables = truth.cell_table(compared.wanted.first);
    found_tables = found.cell_table(compared.given.first);
    hits = cell(1, size(compared.mapped, 2));
    for k = 1:numel(hits)
        [wanted, given] = twinbench.scorers.ctdar.scoring.relation_keys(compared, k);
        hits{k} = found_tables(ismember(given, wanted));
    end
end

function pairs = table_pairs(truth, found, least, rules)
    pairs = twinbench.kit.overlaps.close_pairs(truth.tables, truth.table_page, found.tables, ...
                                               found.table_page, least, rules.lobe);
end

function note_layout(layout, run)
    % Note the outlines and cells that the protocols read differently.

    areas = [layout.tables.area; layout.cells.area];
    run.note('self-crossing-lobe', nnz(areas(:, 2) < areas(:, 1) * (1 - 1e-9)));
    run.note('negative-index-wraps', nnz(layout.is_negative));
end

function missing = missing_pages(pages, results, run)
    % Mark and note the pages that have no result.

    missing = twinbench.core.groups.sum_by(results.page, 1, numel(pages)) == 0;
    [~, first] = max(missing);
    run.note('missing-files-halved', nnz(missing), 'total', numel(pages), 'page', pages{first});
end
