classdef explaining
    %EXPLAINING The tables behind COCO's figures, and their resampling.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            [detail, curves] = deal(scored.detail, scored.detail.curves);
            units = twinbench.scorers.coco.scoring.units_of(detail.data);
            tables.categories = @() category_table(detail);
            tables.detections = @() struct('unit', units(curves.unit, 1), 'category', curves.curve, ...
                                           'rank', detail.pred.rank, 'score', curves.score, ...
                                           'true_at', curves.true_at, 'dropped_at', curves.dropped_at);
            tables.truths = @() struct('unit', units(curves.true_unit, 1), 'category', curves.true_curve);
            tables.curves = @() curve_table(detail);
            tables.errors = @() error_table(detail);
            causes = twinbench.scorers.coco.causes.tables(detail, run);
            tables = twinbench.core.values.with_fields(tables, causes);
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
