classdef blame
    %BLAME Give each table of ICDAR 2013 its causes.

    methods (Static)

        function found = blame_documents(detail, run)
            %BLAME_DOCUMENTS Judge regions by their glyphs; for str, pair the tables and compare their cells.
            %   FOUND has the tables that are scored in each document's better variant, and their true_row
            %   and pred_row in both, which holds both sides' layouts. For str it may have compared: the
            %   true tables that differ from their partners as truth, with their grids and faults.
            [data, every] = deal(detail.data, detail.shares);
            is_true = ismember(every.true_unit, detail.variant);
            is_pred = ismember(every.pred_unit, detail.variant);
            pairs = is_true(every.left, 1);
            [true_place, pred_place] = deal(cumsum(is_true, 1), cumsum(is_pred, 1));
            shares = struct('true_unit', data.truth.document(every.true_unit(is_true, 1), 1), ...
                            'true_size', every.true_size(is_true, 1), ...
                            'pred_unit', data.truth.document(every.pred_unit(is_pred, 1), 1), ...
                            'pred_size', every.pred_size(is_pred, 1), ...
                            'left', true_place(every.left(pairs, 1), 1), ...
                            'right', pred_place(every.right(pairs, 1), 1), 'shared', every.shared(pairs, 1));
            tables = twinbench.kit.region_causes.blame_tables(twinbench.kit.verdicts.judge(shares), true);
            is_lost = ~data.answered | data.is_set_aside;
            tables.truth(is_lost(tables.true_unit)) = {'no usable result'};
            tables.pred(is_lost(tables.pred_unit)) = {'no usable result'};
            found = struct('tables', tables, 'true_row', detail.true_row(is_true, 1), 'compared', [], ...
                           'pred_row', detail.pred_row(is_pred, 1) + numel(data.truth.layout.file));
            found.both = twinbench.scorers.icdar13.grids.joined(data.truth.layout, data.pred);
            if strcmp(run.options.task, 'str')
                found = with_cells(found, shares, run);
            end
            % A table with nothing in it costs nothing.
            found.tables.truth(shares.true_size == 0 & strcmp(found.tables.truth, 'missed tables')) = {''};
            found.tables.pred(shares.pred_size == 0 & strcmp(found.tables.pred, 'spurious tables')) = {''};
        end

    end
end

function found = with_cells(found, shares, run)
    % Pair tables by their relations and the rest by their words: bad structure is no miss.
    tables = found.tables;
    settled = {'split tables', 'merged tables', 'no usable result'};
    [open_true, open_pred] = deal(~ismember(tables.truth, settled), ~ismember(tables.pred, settled));
    [open_true, open_pred] = deal(open_true(:), open_pred(:));
    tables.truth(open_true) = {'missed tables'};
    tables.pred(open_pred) = {'spurious tables'};
    pairs = twinbench.kit.verdicts.best_first(shares);
    pairs = twinbench.core.groups.take(pairs, open_true(pairs.left, 1) & open_pred(pairs.right, 1));
    pairs = twinbench.core.groups.take(pairs, twinbench.kit.matching.greedy_match(pairs.left, pairs.right));
    [tables.partner, shared] = deal(zeros(size(open_true)));
    tables.partner(pairs.left) = pairs.right;
    shared(pairs.left) = pairs.shared;
    tables = named(tables, pairs.left, '');

    pairs = leftover_pairs(found, tables, run);
    counts = twinbench.core.groups.sum_by(found.both.cell_table, 1, numel(found.both.file));
    is_alike = pairs.share > 0 | counts(pairs.true_row, 1) == counts(pairs.pred_row, 1);
    tables.partner(pairs.left) = pairs.right;
    tables = named(tables, pairs.left(pairs.is_near & is_alike), '');
    tables = named(tables, pairs.left(~pairs.is_near), 'wrong pages');

    left = twinbench.core.groups.where(strcmp(tables.truth, ''));
    larger = max(shares.true_size(left, 1), shares.pred_size(tables.partner(left, 1), 1));
    left = left(shared(left, 1) < larger, 1);
    if ~isempty(left)
        places = [found.true_row(left, 1), found.pred_row(tables.partner(left, 1), 1)]';
        made = twinbench.scorers.icdar13.grids.make_grids(found.both, places(:), run);
        faults = twinbench.scorers.icdar13.grids.compare_grids(made.cells, run);
        found.compared = struct('truth', left, 'grids', made, 'faults', faults);
        tables = named(tables, left(~any(faults.has, 2)), 'other differences');
    end
    found.tables = tables;
end

function tables = named(tables, left, name)
    % Give these true tables and their partners a cause.
    tables.truth(left) = {name};
    tables.pred(tables.partner(left)) = {name};
end

function pairs = leftover_pairs(found, tables, run)
    % Pair a missed table with a spurious one on its page, or with one that has most of its words.
    % A pair has the share of its distinct words that the other has, and is_near if they are on one page.
    [both, mostly] = deal(found.both, 0.5);
    missed = twinbench.core.groups.where(strcmp(tables.truth, 'missed tables'));
    spurious = twinbench.core.groups.where(strcmp(tables.pred, 'spurious tables'));
    [left, right] = twinbench.kit.matching.pairs_within(tables.true_unit(missed, 1), ...
                                                        tables.pred_unit(spurious, 1));
    pairs = struct('left', missed(left, 1), 'right', spurious(right, 1));
    [pairs.true_row, pairs.pred_row] = deal(found.true_row(pairs.left, 1), found.pred_row(pairs.right, 1));
    cells = twinbench.core.groups.where(ismember(both.cell_table, [pairs.true_row; pairs.pred_row]));
    texts = twinbench.scorers.icdar13.relations.normal_texts(both.cell_text(cells, 1), ...
                                                             run.options.ignore_chars);
    has_text = ~cellfun('isempty', texts);
    [~, ~, word] = unique(texts(has_text));
    owner = both.cell_table(cells(has_text, 1), 1);
    has = double(sparse(word(:), owner, 1, numel(word) + 1, numel(both.file)) > 0);
    total = @(marks) reshape(full(sum(marks, 1)), [], 1);
    wanted = has(:, pairs.true_row);
    pairs.share = total(wanted .* has(:, pairs.pred_row)) ./ max(total(wanted), 1);
    pairs.is_near = both.page(pairs.true_row, 1) == both.page(pairs.pred_row, 1) | run.options.across_pages;
    [~, order] = sortrows([-pairs.share, ~pairs.is_near]);
    pairs = twinbench.core.groups.take(pairs, order);
    pairs = twinbench.core.groups.take(pairs, pairs.is_near | pairs.share >= mostly);
    pairs = twinbench.core.groups.take(pairs, twinbench.kit.matching.greedy_match(pairs.left, pairs.right));
end
