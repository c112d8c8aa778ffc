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
    twinbench.tables.ctdar.note_layout(truth, run);
    twinbench.tables.ctdar.note_layout(found, run);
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
    items.missing = twinbench.tables.ctdar.missing_pages(data.pages, data.results, run);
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

function [true_tables, found_tables, hits] = count_tables(truth, found, rules, quirks, run)
    % The table of each true item, of each predicted one, and of each correct one by threshold.
    true_tables = 1:numel(truth.table_page);
    found_tables = 1:numel(found.table_page);
    pairs = table_pairs(truth, found, min(rules.thresholds), rules);
    partners = twinbench.tables.ctdar.match_tables(pairs, numel(true_tables), rules.thresholds, ...
                                                   quirks, run);
    hits = arrayfun(@(k) partners(partners(:, k) > 0, k), 1:size(partners, 2), ...
                    'UniformOutput', false);
end

function compared = compare_relations(truth, found, rules, quirks, run)
    pairs = table_pairs(truth, found, rules.table_threshold, rules);
    partner = twinbench.tables.ctdar.match_tables(pairs, numel(truth.table_page), ...
                                                  rules.table_threshold, quirks, run);
    partner = twinbench.tables.ctdar.skip_tables(pairs, partner, truth.table_page, quirks, run);
    pairs = twinbench.kit.overlaps.close_pairs(truth.cells, partner(truth.cell_table, 1), ...
                                               found.cells, found.cell_table, ...
                                               min(rules.thresholds), rules.lobe);
    mapped = twinbench.tables.ctdar.map_cells(pairs, truth, found, rules.thresholds, quirks, run);

    wrap = ismember('negative-index-wraps', quirks);
    compared = struct('wanted', twinbench.tables.ctdar.find_relations(truth, wrap), ...
                      'given', twinbench.tables.ctdar.find_relations(found, wrap), ...
                      'mapped', mapped, 'cell_count', numel(found.cell_table));
end

function [true_tables, found_tables, hits] = count_relations(truth, found, compared)
    % As COUNT_TABLES, where the items are relations.
    true_tables = truth.cell_table(compared.wanted.first);
    found_tables = found.cell_table(compared.given.first);
    hits = cell(1, size(compared.mapped, 2));
    for k = 1:numel(hits)
        [wanted, given] = twinbench.tables.ctdar.relation_keys(compared, k);
        hits{k} = found_tables(ismember(given, wanted));
    end
end

function pairs = table_pairs(truth, found, least, rules)
    pairs = twinbench.kit.overlaps.close_pairs(truth.tables, truth.table_page, found.tables, ...
                                               found.table_page, least, rules.lobe);
end
