classdef causes
    %CAUSES Why pages lose points: whole tables that are wrong, and the faults of the matched ones.

    methods (Static)

        function weighed = weigh(scored, judged, run)
            %WEIGH Find the causes in the JUDGED rows. Every mending keeps the matches as they are.
            %   A row is a true table with its match, or a predicted one without any. WEIGHED has losses,
            %   judge and choice, and for each row host (the one that it is a piece of, or 0) and mended (its
            %   TEDS without each kind of fault, or NaN if it has none).
            [found, tables, teds] = deal(scored.detail.found, judged.tables, judged.teds(:, 1));
            counted = scored.parts.counted(judged.page, 1) > 0;
            [has_true, has_pred] = deal(counted & tables(:, 1) > 0, tables(:, 2) > 0);
            parted = twinbench.scorers.doctables.pieces.find_hosts(found, tables, 2);
            merged = twinbench.scorers.doctables.pieces.find_hosts(found, tables, 1);
            merged(ismember(merged, parted)) = 0;
            [host, row] = deal(max(parted, merged), (1:numel(teds))');
            [is_split, is_merged] = deal(ismember(row, parted), ismember(row, merged));
            is_missed = has_true & ~has_pred & host == 0;
            is_invented = counted & ~has_true & host == 0;

            choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                                 'threads', run.options.threads});
            is_wrong = has_true & has_pred & ~is_split & ~is_merged & teds < 1 - twinbench.kit.items.noise();
            is_zeroed = ismember(tables * [2^32; 1], found.pairs(found.is_past, :) * [2^32; 1]) | ...
                any(twinbench.kit.table_pairs.by_pair([false; found.has_odd_span], tables + 1), 2);
            judge = judge_of(found, run, choice);
            mended = twinbench.kit.table_causes.mended_scores(judge, tables, is_wrong & ~is_zeroed);
            has = ~isnan(mended);
            mended(mended < 0 & ~run.has('root-not-counted')) = 0;
            gains = mended - teds;
            gains(~has) = 0;

            sides = 2 - run.has('invented-tables-free');
            [none, whole, is_other] = deal(zeros(size(teds)), 1 - teds, is_wrong & ~any(has, 2));
            names = [{'missed tables', 'invented tables', 'split tables', 'merged tables'}, ...
                     twinbench.kit.grid_faults.kinds(), {twinbench.kit.table_causes.other()}];
            has = [is_missed, is_invented & sides == 2, is_split, is_merged, has, is_other];
            more_teds = [whole .* [is_missed, none, is_split, is_merged | merged > 0], gains, ...
                         whole .* is_other];
            more_tables = [is_missed, -is_invented, -(parted > 0), merged > 0, zeros(size(gains)), none];
            each = cell(size(names));
            for k = 1:numel(names)
                each{k} = cause(scored, judged, sides, names{k}, has(:, k), more_teds(:, k), ...
                                more_tables(:, k));
            end
            score = sum(scored.parts.teds) / sum(scored.parts.counted);
            losses = struct('metric', 'teds', 'score', score, 'causes', [each{:}]);
            weighed = struct('losses', losses, 'judge', judge, 'choice', choice, 'host', host, ...
                             'mended', mended);
        end

    end
end

function one = cause(scored, judged, sides, name, has, more_teds, more_tables)
    % Score the pages anew, when each row adds this much to their TEDS and predicted tables.
    [parts, page] = deal(scored.parts, judged.page);
    by_page = @(values) twinbench.core.groups.sum_by(page, values, numel(scored.item));
    tables = parts.n_gt + (sides - 1) * (parts.n_pred + by_page(more_tables));
    teds = sides * (parts.teds_sum + by_page(more_teds)) ./ max(tables, 1);
    own = twinbench.core.groups.where(has);
    own = own(twinbench.kit.items.largest_first(more_teds(own)), 1);
    own = own(twinbench.kit.items.largest_first(teds(page(own)) - parts.teds(page(own))), 1);
    out_of = sum(parts.n_gt);
    if any(strcmp(name, {'invented tables', 'merged tables'}))
        out_of = sum(parts.n_pred);
    end
    one = twinbench.kit.causes.cause(name, numel(own), out_of, sum(teds) / nnz(tables), own);
end

function judge = judge_of(found, run, choice)
    rules = {true, run.has('inline-tags-counted'), ~run.has('root-not-counted'), choice};
    if run.has('markup-compared')
        markup = twinbench.formats.html.parse(found.cleaned);
        roots = markup.first(markup.named('table'), (1:numel(found.page))');
        score = @(own, below) of_markup(own, below, rules);
        judge = twinbench.kit.table_causes.of_markup(markup, roots, score, true, false, choice);
    else
        score = @(cells, pairs) of_cells(cells, pairs, rules);
        judge = twinbench.kit.table_causes.of_grids(found.cells, score, choice);
    end
end

function teds = of_markup(markup, roots, rules)
    trees = twinbench.kit.teds_pairs.trees_of_markup(markup, reshape(roots', [], 1), markup.named('td'));
    teds = twinbench.kit.table_causes.teds_within(trees, reshape(1:numel(roots), 2, [])', rules{:});
end

function teds = of_cells(cells, pairs, rules)
    trees = twinbench.kit.teds_pairs.trees_of_cells(tiled(cells));
    teds = twinbench.kit.table_causes.teds_within(trees, pairs, rules{:});
end

function cells = tiled(cells)
    % Fill the gaps of mended grids, as reading would. One that grew too large has no cells.
    total = numel(cells.count);
    kept = cells.slots(cells.table, 1) <= twinbench.core.catalog.limit('grid_slots');
    [~, index] = twinbench.core.groups.expand(cells.text_start(kept), cells.text_count(kept));
    texts = twinbench.formats.characters.texts_of(cells.text(index), cells.text_count(kept, 1));
    raw = twinbench.formats.raw_cells.of_table(cells.place(kept, :), cells.spans(kept, :), texts);
    raw.table = cells.table(kept, 1);
    raw = twinbench.scorers.doctables.grids.fill(raw, total, false);
    [codes, counts] = twinbench.formats.characters.code_points(raw.texts);
    cells = twinbench.kit.html_cells.make_cells(raw.table, raw.place, raw.spans, codes, counts, total);
end
