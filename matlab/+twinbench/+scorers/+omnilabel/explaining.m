classdef explaining
    %EXPLAINING The tables behind OmniLabel's figures, and their resampling.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            detail = scored.detail;
            headline = detail.groups(1:3);
            detections_of = @(one) detection_columns(one);
            truths_of = @(one) struct('unit', one.true_unit);
            tables.groups = @() group_table(detail, run.entry.data.groups(:));
            tables.detections = @() stacked(arrayfun(detections_of, headline));
            tables.truths = @() stacked(arrayfun(truths_of, headline));
            tables.curves = @() curve_table(detail);
            tables.errors = @() error_table(detail);
            causes = twinbench.scorers.omnilabel.causes.tables(detail, run);
            tables = twinbench.core.values.with_fields(tables, causes);
        end

        function score = resampler(table, keys, run)
            %RESAMPLER Keep the matches, and weigh each image's detections and truths.
            [found, truths] = deal(table('detections'), table('truths'));
            curves = struct('count', 3, 'curve', found.group, 'unit', found.unit, 'score', found.score, ...
                            'true_at', found.true_at, 'dropped_at', found.dropped_at, ...
                            'true_curve', truths.group, 'true_unit', truths.unit);
            [~, places] = ismember(keys, {'ap_categ', 'ap_descr', 'ap_descr_pos', 'ap'});
            score = @(weights) resampled(curves, weights, places, run);
        end

    end
end

function figures = resampled(curves, weights, places, run)
    measures = twinbench.scorers.omnilabel.scoring.measured(curves, run, weights);
    means = reshape(mean(measures.ap, 2), [], curves.count);
    figures = [means, twinbench.scorers.omnilabel.scoring.harmonic_mean(means(:, 1), means(:, 2), run)];
    figures = figures(:, places);
end

function content = detection_columns(curves)
    % A detection that scores below every true one changes no figure, and is left out.
    kept = curves.score >= min([curves.score(curves.true_at > 0, 1); Inf]);
    for name = {'unit', 'score', 'true_at', 'dropped_at'}
        content.(name{1}) = curves.(name{1})(kept, 1);
    end
end

function content = stacked(parts)
    counts = cellfun('prodofsize', {parts.unit});
    content.group = twinbench.core.groups.expand(counts, counts);
    for key = fieldnames(parts)'
        content.(key{1}) = vertcat(parts.(key{1}));
    end
end

function content = group_table(detail, names)
    ap = vertcat(detail.measures.ap);
    content = struct('group', {names}, 'truths', cellfun('prodofsize', {detail.groups.true_unit})', ...
                     'detections', cellfun('prodofsize', {detail.groups.unit})', 'ap', mean(ap, 2), ...
                     'ap50', ap(:, 1), 'ap75', ap(:, 6), 'ar', mean(vertcat(detail.measures.recall), 2));
end

function content = curve_table(detail)
    names = repmat({'categories', 'descriptions', 'positive descriptions'}, 101, 1);
    y = permute(mean(vertcat(detail.measures(1:3).precision), 2), [3, 1, 2]);
    y(isnan(y)) = 0;
    content = struct('curve', {names(:)}, 'x', repmat((0:100)' / 100, 3, 1), 'y', y(:));
end

function content = error_table(detail)
    % Count the truths by the highest threshold that they pass, and false detections by pair.
    judged = detail.judged;
    [counts, out_of] = deal(zeros(5, 2));
    for curve = 1:2
        [is_own, truths] = deal(judged.curve == curve, nnz(judged.true_curve == curve));
        found = [nnz(bitand(judged.true_at(is_own), 1)), nnz(bitand(judged.true_at(is_own), 2^5))];
        is_false = is_own & are_false(judged);
        counts(:, curve) = [truths - found(1), found(1) - found(2), found(2), ...
                            nnz(is_false & detail.is_positive), nnz(is_false & ~detail.is_positive)];
        out_of(:, curve) = repelem([truths, nnz(is_own)], [3, 2]);
    end
    outcomes = {': missed'; ': loose'; ': right'; ': misplaced'; ': absent'};
    content = struct('error', {[strcat('categories', outcomes); strcat('descriptions', outcomes)]}, ...
                     'count', counts(:), 'out_of', out_of(:));
end

function marked = are_false(judged)
    % At the lowest threshold.
    marked = mod(judged.true_at + judged.dropped_at, 2) == 0;
end
