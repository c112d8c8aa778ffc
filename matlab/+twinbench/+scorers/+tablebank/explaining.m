classdef explaining
    %EXPLAINING The tables behind TableBank's scores.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            detail = scored.detail;
            shares = twinbench.core.Lazy(@() shares_of(detail));
            count = numel(scored.score);
            judged = @() twinbench.kit.verdicts.judge(shares.value());
            verdicts = twinbench.core.Lazy(@() twinbench.kit.verdicts.count_verdicts(judged(), count));
            pair_rows = @(outcome) pair_table(outcome);
            page_rows = @(outcome) page_table(outcome);
            tables.pairs = @() stacked(pair_rows, detail);
            tables.pages = @() stacked(page_rows, detail);
            tables.subsets = @() subset_table(scored, run);
            tables.items = @() twinbench.core.values.with_fields(item_table(scored, run), verdicts.value());
            tables.curves = @() curve_table(shares.value());
            tables.errors = @() twinbench.kit.verdicts.error_table(verdicts.value());
            blame = twinbench.core.Lazy(@() twinbench.scorers.tablebank.causes.blame_boxes(detail, ...
                                                                                           shares.value()));
            losses = @() twinbench.scorers.tablebank.causes.find_losses(scored, blame.value(), run);
            draw = @(item, name) twinbench.scorers.tablebank.causes.draw_page(scored, blame.value(), item, ...
                                                                              name);
            tables = twinbench.core.values.with_fields(tables, twinbench.kit.causes.tables(losses, draw));
        end

    end
end

function content = stacked(build, detail)
    % Join the tables of all subsets, under a first column that names each row's.
    parts = arrayfun(build, detail);
    counts = arrayfun(@(part) numel(part.image_id), parts);
    names = arrayfun(@(one) one.subset.name, detail(:), 'UniformOutput', false);
    content.subset = names(twinbench.core.groups.expand(counts, counts), 1);
    for key = fieldnames(parts)'
        content.(key{1}) = vertcat(parts.(key{1}));
    end
end

function content = pair_table(outcome)
    [~, by_page] = sort(outcome.pairs.page);
    pairs = twinbench.core.groups.take(outcome.pairs, by_page);
    values = [outcome.subset.truth.image_id(pairs.page, 1), pairs.score, pairs.detected, pairs.true_box, ...
              pairs.iou, pairs.precision, pairs.recall];
    names = {'image_id', 'score', 'x1', 'y1', 'x2', 'y2', ...
             'true_x1', 'true_y1', 'true_x2', 'true_y2', 'iou', 'precision', 'recall'};
    content = cell2struct(num2cell(values, 1), names, 2);
end

function content = page_table(outcome)
    content = struct('image_id', outcome.subset.truth.image_id, 'counted', outcome.counted, ...
                     'detected_area', outcome.areas(:, 1), 'true_area', outcome.areas(:, 2), ...
                     'shared_area', outcome.areas(:, 3));
end

function content = subset_table(scored, run)
    subsets = twinbench.scorers.tablebank.scoring.subset_metrics(scored, run);
    content.subset = subsets(:, 1);
    keys = subsets{1, 2}(:, 1);
    for k = 1:numel(keys)
        content.(keys{k}) = cellfun(@(metrics) metrics{k, 2}, subsets(:, 2));
    end
end

function content = item_table(scored, run)
    items = twinbench.core.contract.scored_items(scored);
    rates = twinbench.scorers.tablebank.scoring.reduce(scored.parts, run);
    items = twinbench.core.values.with_fields(items, cell2struct(rates(:, 2), rates(:, 1), 1));
    for name = {'item', 'score', 'precision', 'recall', 'precision_count', 'recall_count', 'counted'}
        content.(name{1}) = items.(name{1});
    end
end

function shares = shares_of(detail)
    % The overlaps of all tables and kept detections, also on pages that do not count.
    [truth, pred] = deal(cell(numel(detail), 1));
    for k = 1:numel(detail)
        one = detail(k);
        truth{k} = [one.item(one.subset.truth.page, 1), fix(one.subset.truth.box)];
        pred{k} = [one.item(one.pred.page, 1), fix(one.pred.box), one.pred.score];
    end
    [truth, pred] = deal(vertcat(truth{:}), vertcat(pred{:}));
    shares = struct('true_unit', truth(:, 1), 'pred_unit', pred(:, 1), 'score', pred(:, 6), ...
                    'true_size', twinbench.kit.boxes.area(truth(:, 2:5), true), ...
                    'pred_size', twinbench.kit.boxes.area(pred(:, 2:5), true));
    [shares.left, shares.right] = twinbench.kit.matching.pairs_within(truth(:, 1), pred(:, 1));
    shares.shared = twinbench.kit.boxes.overlap(truth(shares.left, 2:5), pred(shares.right, 2:5), true);
end

function content = curve_table(shares)
    % Precision against recall of whole tables, as the least score falls.
    thresholds = [0.5, 0.75, 0.9];
    most_points = 200;
    [scores, order] = sort(-shares.score);
    % No threshold can part equal scores, so a point stands only after the last of them.
    ends = twinbench.core.groups.where(diff([scores; Inf], 1, 1) ~= 0);
    ends = flipud(ends(end:-max(ceil(numel(ends) / most_points), 1):1, 1));
    pairs = twinbench.kit.verdicts.best_first(shares);
    [~, by_score] = sort(-shares.score(pairs.right, 1));
    pairs = twinbench.core.groups.take(pairs, by_score);

    [x, y] = deal(zeros(numel(ends) + 1, numel(thresholds)));
    for k = 1:numel(thresholds)
        near = twinbench.core.groups.take(pairs, pairs.iou >= thresholds(k));
        taken = twinbench.kit.matching.greedy_match(near.left, near.right);
        is_hit = twinbench.core.groups.sum_by(near.right(taken), 1, numel(scores));
        hits = cumsum(is_hit(order, 1));
        x(2:end, k) = hits(ends, 1) / max(numel(shares.true_unit), 1);
        y(2:end, k) = hits(ends, 1) ./ ends;
    end
    y(1, :) = y(min(2, end), :);
    names = arrayfun(@(t) sprintf('IoU %g', t), thresholds, 'UniformOutput', false);
    names = repmat(names, size(x, 1), 1);
    content = struct('curve', {names(:)}, 'x', x(:), 'y', y(:));
end
