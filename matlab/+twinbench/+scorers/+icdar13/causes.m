classdef causes
    %CAUSES Why a system loses points on ICDAR 2013. Each cause is mended in the results and scored anew.

    methods (Static)

        function losses = find_losses(scored, blame, run)
            %FIND_LOSSES The causes that lower f1.
            costly_quirks = {'first-come-matching', 'tie-removes-wrong', 'rotated-page-box'};
            [detail, tables, current] = deal(scored.detail, blame.tables, standing(scored.parts));
            score_under = @(other) standing(rates_of(detail.data, other));
            mend = @(name) mend_tables(scored, blame, name, run);
            found = [twinbench.kit.region_causes.quirk_cause(costly_quirks, current, score_under, run)
                     twinbench.kit.region_causes.table_causes(tables, current, mend)];
            kinds = twinbench.kit.grid_faults.kinds();
            for kind = 1:numel(kinds)
                if ~isempty(blame.compared) && any(blame.compared.faults.has(:, kind))
                    pairs = blame.compared.faults.has(:, kind);
                    documents = tables.true_unit(blame.compared.truth(pairs, 1), 1);
                    mended = rescored(scored, with_mended_cells(blame, kind, pairs), [], [], documents, run);
                    worst = twinbench.kit.region_causes.worst_units(documents, current.loss - mended.loss);
                    one = twinbench.kit.causes.cause(kinds{kind}, nnz(pairs), numel(tables.truth), ...
                                                     mended.score, worst);
                    found = [found; one]; %#ok<AGROW>
                end
            end

            sizes = twinbench.core.groups.sum_by(detail.shares.true_unit, detail.shares.true_size, ...
                                                 numel(detail.data.truth.variants));
            is_void = sizes(detail.variant, 1) == 0;
            rest = standing(twinbench.core.groups.take(scored.parts, ~is_void));
            one = twinbench.kit.causes.cause('nothing to find', nnz(is_void), numel(is_void), rest.score, ...
                                             find(is_void));
            losses = struct('metric', 'f1', 'score', current.score, 'causes', [found; one]);
        end

    end
end

function rates = rates_of(data, run)
    scored = twinbench.scorers.icdar13.scoring.score(data, run);
    rates = scored.parts;
end

function result = standing(rates)
    count = max(numel(rates.f1), 1);
    score = twinbench.kit.rates.f1(sum(rates.precision) / count, sum(rates.recall) / count);
    result = struct('score', score, 'loss', 1 - rates.f1);
end

function result = mend_tables(scored, blame, name, run)
    [tables, both] = deal(blame.tables, blame.both);
    [truth, pred] = deal(strcmp(tables.truth, name), strcmp(tables.pred, name));
    is_replaced = ~strcmp(name, 'wrong pages');
    if ~is_replaced
        both.page(blame.pred_row(tables.partner(truth))) = both.page(blame.true_row(truth));
    end
    documents = [tables.true_unit(truth, 1); tables.pred_unit(pred, 1)];
    result = rescored(scored, both, blame.true_row(truth & is_replaced, 1), ...
                      blame.pred_row(pred & is_replaced, 1), documents, run);
end

function both = with_mended_cells(blame, kind, pairs)
    % Both sides' tables, with one kind of fault put right in the results of PAIRS.
    [compared, both] = deal(blame.compared, blame.both);
    [cells, source] = twinbench.kit.grid_faults.mend(compared.faults, kind, pairs);
    results = blame.pred_row(blame.tables.partner(compared.truth, 1), 1);
    is_new = mod(cells.table, 2) == 0;
    kept = twinbench.core.groups.where(~ismember(both.cell_table, results(pairs)));
    spans = [cells.place, cells.place + cells.spans - 1];
    both.cell_table = [both.cell_table(kept, 1); results(cells.table(is_new, 1) / 2, 1)];
    both.cell_span = [both.cell_span(kept, :); spans(is_new, :)];
    both.cell_text = [both.cell_text(kept, 1); compared.grids.text(source(is_new, 1), 1)];
end

function result = rescored(scored, both, added, dropped, documents, run)
    % Score these documents again, with some true rows of BOTH among the results.
    data = scored.detail.data;
    is_touched = ismember((1:numel(data.answered))', documents);
    document = [data.truth.document(data.truth.layout.file, 1); data.pred.file];
    every = (1:numel(document))';
    [is_true, is_own] = deal(every <= numel(data.truth.layout.file), is_touched(document, 1));
    results = [every(is_own & ~is_true & ~ismember(every, dropped), 1); added(:)];
    [file, order] = sort(document(results, 1));
    data.truth.layout = chosen(both, every(is_own & is_true, 1), both.file(is_own & is_true, 1));
    data.pred = chosen(both, results(order, 1), file);
    data.answered = data.answered | is_touched;
    data.is_set_aside = data.is_set_aside & ~is_touched;
    [rates, again] = deal(scored.parts, rates_of(data, run.aside()));
    for name = fieldnames(rates)'
        rates.(name{1})(is_touched) = again.(name{1})(is_touched);
    end
    result = standing(rates);
end

function part = chosen(layout, places, file)
    corners = layout.corners;
    if ~isempty(corners)
        corners = corners(places, :);
    end
    part = twinbench.scorers.icdar13.layout.make_layout({}, file, layout.page(places, 1), corners);
    [part.cell_table, cells] = twinbench.kit.matching.pairs_within(places, layout.cell_table);
    [part.cell_span, part.cell_text] = deal(layout.cell_span(cells, :), layout.cell_text(cells, 1));
end
