classdef cell_causes
    %CELL_CAUSES Why the relations of matched tables are wrong, on tracks B1 and B2.

    methods (Static)

        function shares = outline_shares(truth, true_unit, pred, pred_unit, pairs, run)
            %OUTLINE_SHARES The areas of outlines, and those that PAIRS of them share.
            column = 1 + run.has('self-crossing-lobe');
            shares = struct('true_unit', true_unit, 'true_size', truth.area(:, column), ...
                            'pred_unit', pred_unit, 'pred_size', pred.area(:, column), ...
                            'left', pairs.left, 'right', pairs.right);
            both = shares.true_size(pairs.left, 1) + shares.pred_size(pairs.right, 1);
            shares.shared = both .* pairs.iou ./ (1 + pairs.iou);
        end

        function blame = blame_cells(data, compared, match, run)
            %BLAME_CELLS Pair the cells of the tables in MATCH, however little they overlap, and compare.
            %   A relation that is wrong even then is a fault of structure. The others can only lose by
            %   overlap.
            %
            %   BLAME has the page, partner and iou of the true cells and then the predicted ones. A cell
            %   without a partner has the IoU 1, since a mended cell is exact. Each of its mends has a
            %   cause's name, the cells that show it, and a row for each relation that it touches: its
            %   page, and what mending adds to n_pred and, at each threshold, to correct.
            [truth, pred, count] = deal(compared.truth, compared.pred, size(data.truth.spans, 1));
            thresholds = run.entry.data.thresholds';
            [partner, iou, fault] = pair_cells(data, match, run);
            names = twinbench.scorers.ctdar.cell_faults.cause_names();
            unplaced = count + twinbench.core.groups.where(compared.is_unplaced);
            fault(unplaced) = twinbench.scorers.ctdar.cell_faults.fault_of('shifted cells');
            takes_part = ismember([match(data.truth.cell_table, 1); data.pred.cell_table], match(match > 0));
            page = [data.truth.table_page(data.truth.cell_table, 1); data.pred_page(data.pred.cell_table, 1)];

            [first, second] = deal([truth.first; pred.first + count], [truth.second; pred.second + count]);
            [vertical, is_true] = deal([truth.vertical; pred.vertical], first <= count);
            agrees = is_shared(compared, max(partner(1:count, 1) - count, 0));
            is_hit = false(numel(first), numel(thresholds));
            for k = 1:numel(thresholds)
                is_hit(:, k) = is_shared(compared, compared.mapped(:, k));
            end
            passes = min(iou(first, 1), iou(second, 1)) >= thresholds;
            wrong = twinbench.core.groups.where(takes_part(first, 1) & ~agrees);
            blamed = twinbench.scorers.ctdar.cell_faults.blame_relations(first(wrong, 1), ...
                                                                         second(wrong, 1), ...
                                                                         vertical(wrong, 1), partner, fault);

            regained = agrees & ~is_true & ~is_hit & ~passes;
            own = twinbench.core.groups.where(any(regained, 2));
            ends = [first(own, 1); second(own, 1)];
            mends = mend('cell overlap', page(first(own, 1), 1), 0 * own, double(regained(own, :)), ...
                         ends(iou(ends, 1) < max(thresholds), 1));
            for k = 1:numel(names)
                own = wrong(blamed == k, 1);
                ends = [first(own, 1); second(own, 1)];
                change = (is_true(own, 1) & passes(own, :)) - (~is_true(own, 1) & is_hit(own, :));
                % A cell without a place counts as one false relation.
                lost = unplaced(takes_part(unplaced, 1) & strcmp(names{k}, 'shifted cells'), 1);
                mends(k + 1) = mend(names{k}, page([first(own, 1); lost], 1), ...
                                    [2 * is_true(own, 1) - 1; -ones(size(lost))], ...
                                    [change; zeros(numel(lost), numel(thresholds))], ...
                                    [ends(fault(ends, 1) == k, 1); lost]);
            end
            blame = struct('page', page, 'partner', partner, 'iou', iou, 'mends', mends);
        end

    end
end

function one = mend(name, page, n_pred, correct, cells)
    one = struct('name', name, 'page', page, 'n_pred', n_pred, 'correct', correct, ...
                 'cells', reshape(unique(cells), [], 1));
end

function marked = is_shared(compared, mapped)
    [is_found, is_correct] = twinbench.scorers.ctdar.relations.shared_relations(compared.truth, ...
                                                                                compared.pred, mapped);
    marked = [is_found(:); is_correct(:)];
end

function [partner, iou, fault] = pair_cells(data, match, run)
    least_iou = 0.01; % A ruled area can be many times the size of its text.
    [truth, pred, count] = deal(data.truth, data.pred, size(data.truth.spans, 1));
    sides = {truth.cells, match(truth.cell_table, 1), pred.cells, pred.cell_table};
    pairs = twinbench.kit.overlaps.close_pairs(sides{:}, least_iou, run.has('self-crossing-lobe'), ...
                                               run.aside());
    shares = twinbench.scorers.ctdar.cell_causes.outline_shares(sides{:}, pairs, run);
    verdicts = twinbench.kit.verdicts.judge(shares);
    is_alone = [strcmp(verdicts.truth, 'missed'); strcmp(verdicts.pred, 'spurious')];

    % Cells that are shifted by over half their size have no verdict, but may still meet.
    [left, right] = deal(pairs.left, pairs.right + count);
    free = twinbench.core.groups.where(is_alone(left, 1) & is_alone(right, 1));
    [~, order] = sort(-pairs.iou(free, 1));
    free = free(order, 1);
    chosen = verdicts.partner(left, 1) == pairs.right;
    chosen(free) = twinbench.kit.matching.greedy_match(left(free), right(free));
    both = [left(chosen, 1); right(chosen, 1)];
    [partner, iou] = deal(zeros(size(is_alone)), ones(size(is_alone)));
    partner(both) = [right(chosen, 1); left(chosen, 1)];
    iou(both) = repmat(pairs.iou(chosen, 1), 2, 1);
    is_alone(both) = false;

    owner = [truth.cell_table; pred.cell_table + numel(truth.table_page)];
    [spans, is_true] = deal([truth.spans; pred.spans], (1:numel(owner))' <= count);
    fault = twinbench.scorers.ctdar.cell_faults.find_faults(owner, spans, partner, is_true, is_alone);
    fault(in_empty_line(owner, spans, is_alone) & ~is_true) = ...
        twinbench.scorers.ctdar.cell_faults.fault_of('empty rows or columns');
end

function marked = in_empty_line(owner, spans, is_alone)
    % Mark the cells of rows and columns that lie within the true table but hold no true cell.
    marked = false(size(owner));
    if all(is_alone)
        return
    end
    for k = 1:2
        [lanes, ~, lane] = unique([owner, spans(:, k)], 'rows');
        held = unique(lane(~is_alone));
        held_by = [0; lanes(held, 1); 0];
        before = twinbench.core.groups.count_below(held, lane) + 1;
        is_within = held_by(before) == owner & held_by(before + 1) == owner;
        marked = marked | (is_within & ~ismember(lane(:), held));
    end
end
