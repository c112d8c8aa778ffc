classdef explaining
    %EXPLAINING The tables behind COCO's figures, and their resampling.

    methods (Static)

        function tables = report(scored, ~)
            %REPORT The builders of the tables that replace or join the default ones.
            [detail, curves] = deal(scored.detail, scored.detail.curves);
            items = twinbench.core.Lazy(@() twinbench.core.contract.scored_items(scored));
            units = twinbench.scorers.coco.scoring.units_of(detail.data);
            tables.categories = @() category_table(detail);
            tables.detections = @() struct('unit', units(curves.unit, 1), 'category', curves.curve, ...
                                           'rank', detail.pred.rank, 'score', curves.score, ...
                                           'true_at', curves.true_at, 'dropped_at', curves.dropped_at);
            tables.truths = @() struct('unit', units(curves.true_unit, 1), 'category', curves.true_curve);
            tables.curves = @() curve_table(detail);
            tables.errors = @() error_table(detail);
            drawings = twinbench.kit.drawings.tables(@() worst_first(items.value()), ...
                                                     @(row) draw(detail, items.value(), row));
            tables = twinbench.core.values.with_fields(tables, drawings);
        end

        function score = resampler(table, keys, run)
            %RESAMPLER Keep the matches, and weigh each image's detections and truths.
            as_doubles = @(name) structfun(@(column) double(column(:)), table(name), 'UniformOutput', false);
            [found, truths] = deal(as_doubles('detections'), as_doubles('truths'));
            categories = table('categories');
            curves = struct('count', numel(categories.id), 'curve', found.category, 'unit', found.unit, ...
                            'score', found.score, 'true_at', found.true_at, ...
                            'dropped_at', found.dropped_at, 'true_curve', truths.category, ...
                            'true_unit', truths.unit);
            score = @(weights) weighted(curves, found.rank, keys, run, weights);
        end

    end
end

function values = weighted(curves, ranks, keys, run, weights)
    measures = twinbench.scorers.coco.scoring.measured(curves, run, weights);
    figures = twinbench.scorers.coco.scoring.headline(curves, ranks, measures, run, weights);
    values = [figures{twinbench.formats.coco.places_among(keys, figures(:, 1)), 2}];
end

function content = category_table(detail)
    [listed, curves] = deal(detail.data.truth.categories, detail.curves);
    counts = struct('category', {listed.name}, 'id', listed.id, ...
                    'truths', twinbench.core.groups.sum_by(curves.true_curve, 1, curves.count), ...
                    'detections', twinbench.core.groups.sum_by(curves.curve, 1, curves.count));
    figures = twinbench.scorers.coco.scoring.category_figures(detail.measures);
    content = twinbench.core.values.with_fields(counts, figures);
end

function content = curve_table(detail)
    precision = permute(detail.measures.precision, [3, 2, 1]);
    precision(isnan(precision)) = 0;
    y = [precision(:, [1, 6, 9]), mean(precision, 2)];
    names = repmat({'IoU 0.5', 'IoU 0.75', 'IoU 0.9', 'mean'}, 101, 1);
    content = struct('curve', {names(:)}, 'x', repmat((0:100)' / 100, 4, 1), 'y', y(:));
end

function content = error_table(detail)
    % Count the truths by the highest threshold that they pass, and false detections by cause.
    curves = detail.curves;
    found = [nnz(mod(curves.true_at, 2)), nnz(mod(floor(curves.true_at / 2^5), 2))];
    wrong = twinbench.core.groups.where(mod(curves.true_at + curves.dropped_at, 2) == 0);
    [~, order] = sort(detail.pred.image(wrong));
    pred = twinbench.core.groups.take(detail.pred, wrong(order));
    truths = twinbench.core.groups.take(detail.truths, detail.truths.is_counted);
    pairs = twinbench.kit.average_precision.close_pairs(pred.image, pred.box, truths.image, truths.box, ...
                                                        truths.is_crowd);
    is_own = pred.category(pairs.pred, 1) == truths.category(pairs.truth, 1);
    [repeated, placed] = deal(numel(unique(pairs.pred(is_own))), numel(unique(pairs.pred)));
    content.error = {'missed'; 'loose'; 'right'; 'duplicate'; 'other category'; 'spurious'};
    content.count = [numel(truths.id) - found(1); found(1) - found(2); found(2)
                     repeated; placed - repeated; numel(wrong) - placed];
    content.out_of = [repmat(numel(truths.id), 3, 1); repmat(numel(curves.unit), 3, 1)];
end

function order = worst_first(items)
    % Only images with truths are drawn; of equal scores, that with more comes first.
    [~, order] = sort(-items.truths);
    order = order(items.truths(order) > 0 & items.score(order) < 1 - twinbench.kit.items.noise(), 1);
    order = order(twinbench.kit.items.largest_first(-items.score(order, 1)), 1);
end

function drawing = draw(detail, items, image)
    fewest_drawn = 3;
    truth = detail.data.truth;
    truths = twinbench.core.groups.take(detail.truths, detail.truths.image == image);
    is_drawn = detail.pred.image == image & ~isnan(detail.pred.box(:, 1));
    pred = twinbench.core.groups.take(detail.pred, is_drawn);
    [~, best] = sort(-pred.score);
    best = best(1:min(end, max(items.truths(image), fewest_drawn)));
    % Boxes in shares of the image are drawn on a square.
    scale = 1000^strcmp(truth.form, 'yolo');
    layer = @(role, box) twinbench.kit.drawings.box_layer(role, scale * twinbench.kit.boxes.corners(box));
    drawing.layers = [layer('context', truths.box(~truths.is_counted, :)), ...
                      layer('truth', truths.box(truths.is_counted, :)), ...
                      layer('prediction', pred.box(best, :))];
    noise = twinbench.kit.items.noise();
    score = floor(items.score(image) / noise + 0.5) * noise;
    drawing.caption = sprintf('AP %.3f. True: %s. Best detections (%d of %d): %s.', score, ...
                              listed(truths.category, truth), numel(best), numel(pred.score), ...
                              listed(pred.category(best), truth));
    drawing.item = truth.images.id{image};
    sides = truth.images.size(image, :);
    if all(sides > 0 & sides < Inf)
        drawing.size = scale * sides;
    end
end

function text = listed(categories, truth)
    text = 'none';
    if ~isempty(categories)
        text = twinbench.formats.coco.shortened(truth.categories.name(unique(categories)));
    end
end
