classdef causes
    %CAUSES Why a detector loses points on TableBank, and the pages that show it.

    methods (Static)

        function blame = blame_boxes(detail, shares)
            %BLAME_BOXES Blame what was done to a good box, if anything; judge the others by their overlaps.
            %   BLAME has the causes of all subsets' tables, and for each true one its remedy: the box that
            %   would mend it.
            true_box = stacked(detail, @(one) one.subset.truth.box);
            found = stacked(detail, @(one) one.pred.box);
            before = stacked(detail, @(one) one.given.box(one.is_kept & is_sound(one), :));
            whole = vertcat(detail.whole_box);
            [left, right] = deal(shares.left, shares.right);
            count = size(true_box, 1);
            best = accumarray([left; (1:count + 1)'], ...
                              [iou(true_box(left, :), found(right, :)); zeros(count + 1, 1)], [], @max);

            moved = far_better(left, right, iou(true_box(left, :), before(right, :)), best);
            is_open = ~ismember(left, left(moved)) & ~ismember(right, right(moved));
            cornered = far_better(left, right, iou(whole(left, :), found(right, :)) .* is_open, best);
            is_open = is_open & ~ismember(left, left(cornered)) & ~ismember(right, right(cornered));
            shares.shared = shares.shared .* is_open;
            tables = twinbench.kit.region_causes.blame_tables(twinbench.kit.verdicts.judge(shares), true);
            for claim = {'line correction', 'published quirks'; moved, cornered}
                tables.truth(left(claim{2})) = claim(1);
                tables.pred(right(claim{2})) = claim(1);
            end
            remedy = true_box;
            remedy(left(moved), :) = before(right(moved), :);

            unsure = stacked(detail, @(one) one.given.box(is_unsure(one), :));
            unsure_item = stacked(detail, @(one) one.item(one.given.page(is_unsure(one), 1), 1));
            [left, right] = twinbench.kit.matching.pairs_within(shares.true_unit, unsure_item);
            is_missed = strcmp(tables.truth(left, 1), 'missed tables');
            lost = far_better(left, right, iou(true_box(left, :), unsure(right, :)) .* is_missed, 0 * best);
            tables.truth(left(lost)) = {'scores too low'};
            remedy(left(lost), :) = unsure(right(lost), :);
            blame = struct('tables', tables, 'remedy', remedy);
        end

        function losses = find_losses(scored, blame, run)
            %FIND_LOSSES Mend each cause in the corrected detections, and pair and score them anew.
            costly_quirks = {'nearest-corner', 'outline-corners', 'unreadable-image-skipped'};
            [detail, current] = deal(scored.detail, standing(scored, run));
            mend = @(name) rescored(detail, blame, name, run.aside());
            score_under = @(other) rescored(detail, blame, 'no table''s cause', other);
            found = [twinbench.kit.region_causes.quirk_cause(costly_quirks, current, score_under, run)
                     twinbench.kit.region_causes.table_causes(blame.tables, current, mend)];
            [items, counts] = deal(vertcat(detail.item), vertcat(detail.set_aside));
            if any(counts)
                mended = mend('unusable boxes');
                worst = twinbench.kit.region_causes.worst_units(items(counts > 0), ...
                                                                current.loss - mended.loss);
                total = sum(counts) + numel(blame.tables.pred);
                one = twinbench.kit.causes.cause('unusable boxes', sum(counts), total, mended.score, worst);
                found = [found; one];
            end
            losses = struct('metric', 'f1', 'score', current.score, 'causes', found);
        end

        function drawing = draw_page(scored, blame, item, name)
            %DRAW_PAGE Draw a page's boxes. One that was dropped or moved is shown as it was given, too.
            outcome = scored.detail(arrayfun(@(one) any(one.item == item), scored.detail));
            [page, tables] = deal(find(outcome.item == item), blame.tables);
            [truth, folder] = deal(outcome.subset.truth, outcome.subset.images_dir);
            pred = twinbench.core.groups.take(outcome.pred, outcome.pred.page == page);
            [is_true, is_pred] = deal(tables.true_unit == item, tables.pred_unit == item);
            [true_marks, pred_marks] = twinbench.kit.region_causes.in_focus(tables.truth(is_true, 1), ...
                                                                            tables.pred(is_pred, 1), name);
            box_layers = @(varargin) twinbench.kit.region_causes.box_layers(varargin{:});
            labels = arrayfun(@(score) ['confidence ', twinbench.kit.region_causes.cut_to_three(score)], ...
                              pred.score, 'UniformOutput', false);
            % Labels hide the edges, so a score is written only where a higher min_score would help.
            labels(~(strcmp(tables.pred(is_pred, 1), name) & strcmp(name, 'spurious tables'))) = {''};
            blank = repmat({''}, size(true_marks));
            drawing.layers = [box_layers('truth', truth.box(truth.page == page, :), true_marks, blank), ...
                              box_layers('prediction', pred.box, pred_marks, labels)];
            kind = strcmp(name, {'line correction', 'scores too low'});
            if any(kind)
                boxes = blame.remedy(is_true & strcmp(tables.truth, name), :);
                [words, shape] = deal({'as given', 'dropped'}, [size(boxes, 1), 1]);
                given = box_layers('prediction', boxes, repmat(kind(2), shape), repmat(words(kind), shape));
                drawing.layers = [drawing.layers, given];
            end
            drawing.caption = twinbench.kit.region_causes.describe(tables, is_true, is_pred, name, ...
                                                                   scored.score(item));
            if outcome.set_aside(page) > 0
                drawing.caption = sprintf('%s Unusable boxes: %d.', drawing.caption, outcome.set_aside(page));
            end
            if ~outcome.counted(page)
                drawing.caption = [drawing.caption, ' The protocol leaves this page out.'];
            end
            if ~isempty(folder) && ~any(cellfun('isempty', truth.file_name))
                drawing.picture = twinbench.scorers.tablebank.lines.image_path(folder, truth.file_name{page});
            end
            if all(truth.size(page, :) > 0)
                drawing.size = truth.size(page, :);
            end
            drawing.item = sprintf('%d', truth.image_id(page));
            if numel(scored.detail) > 1
                drawing.item = [outcome.subset.name, '/', drawing.item];
            end
        end

    end
end

function values = stacked(detail, part_of)
    parts = arrayfun(part_of, detail, 'UniformOutput', false);
    values = vertcat(parts{:});
end

function marked = is_sound(outcome)
    marked = isfinite(outcome.given.box(:, 1));
end

function marked = is_unsure(outcome)
    marked = ~outcome.is_kept & is_sound(outcome);
end

function values = iou(a, b)
    values = twinbench.kit.boxes.iou(fix(a), fix(b), true);
end

function pairs = far_better(left, right, other_iou, best)
    % Choose pairs, one to one, whose other IoU lacks under half of what the table's best lacks.
    least_iou = 0.5;
    is_better = 2 * other_iou > 1 + best(left, 1) + twinbench.kit.items.noise();
    pairs = twinbench.core.groups.where(other_iou >= least_iou & is_better);
    [~, order] = sort(-other_iou(pairs, 1));
    pairs = pairs(order, 1);
    pairs = pairs(twinbench.kit.matching.greedy_match(left(pairs), right(pairs)), 1);
end

function result = rescored(detail, blame, name, run)
    for k = 1:numel(detail)
        detail(k) = mended_outcome(detail(k), blame, name, run);
    end
    result = standing(twinbench.scorers.tablebank.scoring.score_pages(detail, run), run);
end

function outcome = mended_outcome(outcome, blame, name, run)
    % Put the remedies of a cause in the place of its detections.
    [tables, truth, pred] = deal(blame.tables, outcome.subset.truth, outcome.pred);
    own = twinbench.core.groups.where(ismember(tables.true_unit, outcome.item));
    added = strcmp(tables.truth(own, 1), name);
    kept = ~strcmp(tables.pred(ismember(tables.pred_unit, outcome.item), 1), name);
    outcome.pred = struct('page', [pred.page(kept, 1); truth.page(added, 1)], ...
                          'box', [pred.box(kept, :); blame.remedy(own(added), :)], ...
                          'score', [pred.score(kept, 1); ones(nnz(added), 1)]);
    if ~run.has('outline-corners')
        truth.box = outcome.whole_box;
    end
    aside = outcome.given.page(outcome.is_kept & ~is_sound(outcome) & ~strcmp(name, 'unusable boxes'), 1);
    [outcome.set_aside, outcome.counted, outcome.pairs] = ...
        twinbench.scorers.tablebank.scoring.pair_pages(truth, outcome.pred, aside, outcome.unreadable, run);
end

function result = standing(scored, run)
    sums = structfun(@sum, scored.parts, 'UniformOutput', false);
    rates = twinbench.scorers.tablebank.scoring.reduce(sums, run);
    result = struct('score', rates{strcmp(rates(:, 1), 'f1'), 2}, 'loss', 1 - scored.score);
end
