classdef causes
    %CAUSES Why a system loses points on cTDaR.

    methods (Static)

        function blame = blame_pages(detail, verdicts, run)
            %BLAME_PAGES The causes of whole tables and, on tracks B1 and B2, of the cells of matched ones.
            %   There a table's own verdict matters only if it has no match.
            [data, cells] = deal(detail.data, []);
            tables = twinbench.kit.region_causes.blame_tables(verdicts, false);
            if ~isempty(detail.compared)
                [quiet, least] = deal(run.aside(), run.entry.data.table_threshold);
                pairs = twinbench.scorers.ctdar.scoring.table_pairs(data, least, quiet);
                unskipped = twinbench.scorers.ctdar.matching.match_tables(pairs, numel(tables.truth), ...
                                                                          least, quiet);
                match = twinbench.scorers.ctdar.matching.skip_tables(pairs, unskipped, ...
                                                                     data.truth.table_page, quiet);
                for claim = {'skipped tables', ''; unskipped, match}
                    tables.truth(claim{2} > 0) = claim(1);
                    tables.pred(nonzeros(claim{2})) = claim(1);
                end
                cells = twinbench.scorers.ctdar.cell_causes.blame_cells(data, detail.compared, match, run);
            end
            tables.truth(~data.answered(tables.true_unit)) = {'no usable result'};
            blame = struct('tables', tables, 'cells', cells);
        end

        function losses = find_losses(detail, blame, run)
            %FIND_LOSSES Score mended tables anew. For cells, count the relations that mending would change.
            costly_quirks = {'first-match', 'self-crossing-lobe', 'negative-index-wraps'};
            current = standing(detail, run);
            score_under = @(other) standing(counted_again(detail.data, other), run);
            mend = @(name) rescored(detail, blame.tables, name, run);
            found = [twinbench.kit.region_causes.quirk_cause(costly_quirks, current, score_under, run)
                     twinbench.kit.region_causes.table_causes(blame.tables, current, mend)];
            if ~isempty(blame.cells)
                for one = blame.cells.mends
                    found = [found; cell_cause(detail, current, one, run)]; %#ok<AGROW>
                end
            end
            losses = struct('metric', 'wavg_f1', 'score', current.score, 'causes', found);
        end

    end
end

function detail = counted_again(data, run)
    detail = twinbench.scorers.ctdar.scoring.count_pages(data, run.entry.data.thresholds', run);
end

function result = standing(detail, run)
    % A page loses its missed and its false tables or relations, weighted as the thresholds are.
    weights = round(10 * run.entry.data.thresholds);
    hits = 2 * (detail.correct * weights);
    whole = sum(weights) * (detail.n_gt + detail.n_pred);
    result = struct('score', sum(hits) / max(sum(whole), 1), 'loss', whole - hits);
end

function result = rescored(detail, tables, name, run)
    % Only the pages with this cause are compared again.
    is_touched = false(size(detail.n_gt));
    is_touched(tables.true_unit(strcmp(tables.truth, name))) = true;
    is_touched(tables.pred_unit(strcmp(tables.pred, name))) = true;
    off = repmat({'table-skip'}, 1, strcmp(name, 'skipped tables'));
    again = counted_again(mended_data(detail.data, tables, name, is_touched), ...
                          twinbench.kit.region_causes.without_quirks(off, run));
    again.n_pred(~is_touched) = detail.n_pred(~is_touched);
    again.correct(~is_touched, :) = detail.correct(~is_touched, :);
    result = standing(again, run);
end

function one = cell_cause(detail, current, mend, run)
    % A relation that overlaps too little is one predicted relation; others are of either side.
    total = sum(detail.n_pred) + numel(detail.compared.truth.first) * ~strcmp(mend.name, 'cell overlap');
    per_page = @(values) twinbench.core.groups.sum_by(mend.page, values, numel(detail.n_gt));
    detail.n_pred = detail.n_pred + per_page(mend.n_pred);
    for k = 1:size(detail.correct, 2)
        detail.correct(:, k) = detail.correct(:, k) + per_page(mend.correct(:, k));
    end
    mended = standing(detail, run);
    worst = twinbench.kit.region_causes.worst_units(mend.page, current.loss - mended.loss);
    one = twinbench.kit.causes.cause(mend.name, numel(mend.page), total, mended.score, worst);
end

function data = mended_data(data, tables, name, is_touched)
    % The touched pages' predictions, with the true tables in the place of the cause's. A loose or
    % tight table keeps its cells.
    [truth, pred, count] = deal(data.truth, data.pred, numel(data.truth.table_page));
    is_mended = ~strcmp(name, 'skipped tables');
    added = twinbench.core.groups.where(strcmp(tables.truth, name) & is_mended);
    is_dropped = strcmp(tables.pred, name) & is_mended;
    kept = twinbench.core.groups.where(is_touched(data.pred_page, 1) & ~is_dropped);
    outline = [kept + count; added];
    partner = tables.partner(added, 1);
    owner = [kept + count; (partner + count) .* (partner > 0) + added .* (partner == 0)];
    pages = [truth.table_page; data.pred_page];
    [page, order] = sort(pages(outline, 1));
    [cell_table, cells] = twinbench.kit.matching.pairs_within(owner(order, 1), ...
                                                              [truth.cell_table; pred.cell_table + count]);
    layout = struct('sources', {data.pages}, 'table_page', page, 'cell_table', cell_table);
    layout.tables = chosen(truth.tables, pred.tables, outline(order, 1));
    layout.cells = chosen(truth.cells, pred.cells, cells);
    for field = {'spans', 'is_unplaced', 'is_negative', 'grid_sizes'}
        both = [truth.(field{1}); pred.(field{1})];
        layout.(field{1}) = both(cells, :);
    end
    [data.pred, data.pred_page] = deal(twinbench.scorers.ctdar.layout.measured(layout), page);
    data.answered = data.answered | is_touched;
    data.unreadable = data.unreadable & ~data.answered;
    data.malformed = data.malformed & ~data.answered;
end

function outlines = chosen(truth, pred, places)
    % Some rows of the true outlines followed by the predicted ones.
    [start, count] = deal([truth.start; pred.start + size(truth.points, 1)], [truth.count; pred.count]);
    [~, point] = twinbench.core.groups.expand(start(places, 1), count(places, 1));
    points = [truth.points; pred.points];
    outlines = struct('points', points(point, :), 'count', count(places, 1), 'source_of', @(~) '');
end
