classdef explaining
    %EXPLAINING The tables behind RefCOCO's scores.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            tables.units = @() unit_table(scored);
            tables.items = @() item_table(scored);
            tables.curves = @() twinbench.kit.rates.share_curves({'IoU', scored.parts.iou});
            tables.errors = @() error_table(scored);
            tables.splits = @() split_table(scored, run);
            causes = twinbench.scorers.refcoco.causes.tables(scored.detail, scored.parts.iou, run);
            tables = twinbench.core.values.with_fields(tables, causes);
        end

    end
end

function [place, names] = outcomes(scored)
    % The place of the first outcome that fits each expression.
    mostly = twinbench.scorers.refcoco.causes.mostly();
    [data, true_boxes, first] = deal(scored.detail.data, scored.detail.truth.box, scored.detail.first);
    shared = twinbench.kit.boxes.overlap(first, true_boxes, false);
    fits = {'right', scored.parts.iou >= 0.5
            'no prediction', ~data.answered
            'set aside', data.is_spoilt
            'no box', isnan(first(:, 1))
            'inverted', any(first(:, 3:4) < first(:, 1:2), 2)
            'elsewhere', shared == 0
            'too large', shared >= mostly * twinbench.kit.boxes.area(true_boxes, false)
            'too small', shared >= mostly * twinbench.kit.boxes.area(first, false)
            'displaced', true(size(shared))};
    [~, place] = max([fits{:, 2}], [], 2);
    names = fits(:, 1);
end

function units = unit_table(scored)
    units = twinbench.core.contract.by_unit(scored);
    kinds = {'image', 'expression'};
    units.kind = repmat(kinds(1 + all(cellfun('isempty', scored.detail.truth.image))), size(units.unit));
end

function items = item_table(scored)
    [truth, first] = deal(scored.detail.truth, scored.detail.first);
    [place, names] = outcomes(scored);
    more_columns = struct('outcome', {names(place)}, 'split', {truth.split}, 'image', {truth.image}, ...
                          'sentence', {truth.sentence}, ...
                          'x1', first(:, 1), 'y1', first(:, 2), 'x2', first(:, 3), 'y2', first(:, 4));
    items = twinbench.core.values.with_fields(twinbench.core.contract.scored_items(scored), more_columns);
end

function content = error_table(scored)
    [place, names] = outcomes(scored);
    content = struct('error', {names}, 'count', twinbench.core.groups.sum_by(place, 1, numel(names)), ...
                     'out_of', repmat(numel(place), size(names)));
end

function content = split_table(scored, run)
    [content.split, metrics] = twinbench.scorers.refcoco.scoring.split_metrics(scored, run);
    content.split(cellfun('isempty', content.split)) = {'all'};
    for key = {'macc', 'mean_iou', 'n_gt'}
        content.(key{1}) = metrics{strcmp(metrics(:, 1), key{1}), 2};
    end
end
