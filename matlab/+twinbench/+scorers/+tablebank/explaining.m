classdef explaining
    %EXPLAINING The tables behind TableBank's scores.

    methods (Static)

        function tables = report(items, ~, quirks)
            %REPORT The builders of the tables behind TableBank's scores.

            tables.pairs = @() stacked(@pair_table, items, quirks);
            tables.pages = @() stacked(@page_table, items, quirks);
            tables.subsets = @() subset_table(items, quirks);
            explanation = twinbench.scorers.tablebank.explaining.explanation(items, quirks);
            tables = twinbench.core.values.with_fields(tables, explanation);
        end

        function tables = explanation(items, quirks)
            %EXPLANATION The builders of the tables that intervals, comparisons and pages read.

            overlaps = twinbench.core.Lazy(@() shares_of(items));
            count = sum(arrayfun(@(item) numel(item.image_id), items));
            judge = @() twinbench.kit.verdicts.count_verdicts(overlaps.value(), count);
            verdicts = twinbench.core.Lazy(judge);
            tables.units = @() unit_table(items, quirks);
            tables.items = @() item_table(items, quirks, verdicts.value());
            tables.curves = @() curve_table(overlaps.value());
            tables.errors = @() twinbench.kit.verdicts.error_table(verdicts.value());
            drawings = twinbench.kit.verdicts.drawing_tables(tables.items, @(unit) draw(items, unit));
            tables = twinbench.core.values.with_fields(tables, drawings);
        end

        function score = resampler(report, keys, ~, ~)
            %RESAMPLER Precision, recall and F1 from the pages' weighted sums.

            units = report.table('units');
            sums = [units.precision_sum, units.recall_sum, units.precision_count, units.recall_count];
            [~, wanted] = ismember(keys, {'precision', 'recall', 'f1'});
            score = @(weights) chosen_rates(weights' * sums, wanted);
        end

    end
end

function content = stacked(build, items, quirks)
    parts = arrayfun(@(item) build(item, quirks), items);
    counts = arrayfun(@(part) numel(part.image_id), parts);
    names = {items.name}';
    content.subset = names(twinbench.core.groups.expand(counts, counts), 1);
    for key = fieldnames(parts)'
        content.(key{1}) = vertcat(parts.(key{1}));
    end
end

function content = pair_table(item, quirks)
    [~, by_page] = sort(item.pairs.page);
    pairs = twinbench.core.groups.take(item.pairs, by_page);
    shares = [pairs.of_detected, pairs.of_true];
    if ismember('swapped-precision-recall', quirks)
        shares = fliplr(shares);
    end
    values = [item.image_id(pairs.page, 1), pairs.score, pairs.detected, pairs.true_box, ...
              pairs.iou, shares];
    names = {'image_id', 'score', 'x1', 'y1', 'x2', 'y2', ...
             'true_x1', 'true_y1', 'true_x2', 'true_y2', 'iou', 'precision', 'recall'};
    content = cell2struct(num2cell(values, 1), names, 2);
end

function content = page_table(item, ~)
    content = struct('image_id', item.image_id, 'counted', item.counted, ...
                     'detected_area', item.areas(:, 1), 'true_area', item.areas(:, 2), ...
                     'shared_area', item.areas(:, 3));
end

function content = subset_table(items, quirks)
    [names, keys, values] = twinbench.scorers.tablebank.scoring.subset_rows(items, quirks);
    content = cell2struct([{names}, num2cell(values, 1)], [{'subset'}, keys], 2);
end

function units = units_of_pages(items)
    % Units go by image id, since ground truths with one signature may list pages in any order.
    units = cell(numel(items), 1);
    before = 0;
    for k = 1:numel(items)
        [~, ~, ranks] = unique(items(k).image_id);
        units{k} = before + ranks(:);
        before = before + numel(ranks);
    end
end

function [content, sums] = unit_table(items, quirks)
    [names, sums] = deal(cell(numel(items), 1));
    for k = 1:numel(items)
        ids = strsplit(strtrim(sprintf('%d ', items(k).image_id)), ' ')';
        names{k} = ids;
        if numel(items) > 1
            names{k} = strcat({[items(k).name, '/']}, ids);
        end
        sums{k} = twinbench.scorers.tablebank.scoring.page_sums(items(k), quirks);
    end
    [~, order] = sort(cell2mat(units_of_pages(items)));
    sums = vertcat(sums{:});
    content = struct('unit', {vertcat(names{:})}, 'counted', vertcat(items.counted), ...
                     'precision_sum', sums(:, 1), 'recall_sum', sums(:, 2), ...
                     'precision_count', sums(:, 3), 'recall_count', sums(:, 4));
    content = twinbench.core.groups.take(content, order);
    sums = sums(order, :);
end

function content = item_table(items, quirks, verdicts)
    [units, sums] = unit_table(items, quirks);
    own = twinbench.scorers.tablebank.scoring.rates(sums);
    own(verdicts.true_tables + verdicts.predicted_tables == 0, 3) = 1;
    scores = struct('item', {units.unit}, 'score', own(:, 3), 'precision', own(:, 1), ...
                    'recall', own(:, 2), 'precision_count', units.precision_count, ...
                    'recall_count', units.recall_count, 'counted', units.counted);
    content = twinbench.core.values.with_fields(scores, verdicts);
end

function shares = shares_of(items)
    units = units_of_pages(items);
    [truth, found] = deal(cell(numel(items), 1));
    for k = 1:numel(items)
        item = items(k);
        truth{k} = [units{k}(item.truth.page, 1), fix(item.truth.box)];
        found{k} = [units{k}(item.found.page, 1), fix(item.found.box), item.found.score];
    end
    [truth, found] = deal(vertcat(truth{:}), vertcat(found{:}));
    shares = struct('true_unit', truth(:, 1), 'found_unit', found(:, 1), 'score', found(:, 6), ...
                    'true_size', twinbench.kit.boxes.area(truth(:, 2:5), true), ...
                    'found_size', twinbench.kit.boxes.area(found(:, 2:5), true));
    [shares.left, shares.right] = twinbench.kit.matching.pairs_within(truth(:, 1), found(:, 1));
    shares.shared = twinbench.kit.boxes.overlap(truth(shares.left, 2:5), ...
                                                found(shares.right, 2:5), true);
end

function content = curve_table(shares)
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

function drawing = draw(items, unit)
    units = units_of_pages(items);
    subset = find(cellfun(@(own) any(own == unit), units), 1);
    [item, page] = deal(items(subset), find(units{subset} == unit));
    layer = @(role, side) twinbench.kit.drawings.box_layer(role, side.box(side.page == page, :));
    drawing = struct('layers', [layer('truth', item.truth), layer('prediction', item.found)], ...
                     'caption', '', 'picture', '', 'size', []);
    if ~isempty(item.images_dir) && ~isempty(item.truth.file_name)
        drawing.picture = twinbench.scorers.tablebank.lines.image_path(item.images_dir, ...
                                                                item.truth.file_name{page});
    end
end

function values = chosen_rates(sums, wanted)
    values = twinbench.scorers.tablebank.scoring.rates(sums);
    values = values(:, wanted)';
end
