classdef explaining
    %EXPLAINING The tables behind StereOBJ-1M's scores, and resampling by sequence.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables, which replace the default ones.
            [detail, data] = deal(scored.detail, scored.detail.data);
            attempts = twinbench.core.Lazy(@() twinbench.scorers.stereobj.causes.attempts_of(detail));
            diagnose = @() twinbench.kit.pose_causes.diagnose(attempts.value(), [1, 1, 1], run);
            diagnosis = twinbench.core.Lazy(diagnose);
            misses = twinbench.core.Lazy(@() missed_causes(detail, diagnosis.value()));
            tables.frames = @() frame_table(detail);
            tables.classes = @() class_table(scored);
            tables.items = @() item_table(scored);
            tables.units = @() unit_table(data);
            tables.class_sums = @() class_sums(scored);
            tables.curves = @() curve_table(detail, run.entry.data.threshold_metres);
            tables.errors = @() twinbench.kit.pose_causes.cause_table(misses.value());
            tables.by_class = @() causes_by('class', data, misses.value());
            tables.by_sequence = @() causes_by('sequence', data, misses.value());
            tables.signed_errors = @() signed_table(diagnosis.value());
            losses = @() twinbench.scorers.stereobj.causes.find_losses(scored, diagnosis.value(), run);
            draw = @(row, cause) twinbench.scorers.stereobj.causes.draw(data, attempts.value(), ...
                                                                        diagnosis.value(), row, cause, run);
            tables = twinbench.core.values.with_fields(tables, twinbench.kit.causes.tables(losses, draw));
        end

        function score = resampler(table, keys, ~)
            %RESAMPLER The means over the classes that a resample of the sequences has frames of.
            sums = table('class_sums');
            by_unit_and_class = @(name) accumarray([sums.unit_number, sums.class_number], sums.(name));
            frames = by_unit_and_class('frames');
            names = twinbench.scorers.stereobj.scoring.part_of(strrep(keys, 'mean/', ''));
            parts = cellfun(by_unit_and_class, names, 'UniformOutput', false);
            score = @(weights) means(weights, frames, parts);
        end

    end
end

function values = means(weights, frames, parts)
    drawn = weights * frames;
    values = zeros(size(weights, 1), numel(parts));
    for k = 1:numel(parts)
        scores = twinbench.scorers.stereobj.scoring.percent(weights * parts{k}, drawn);
        values(:, k) = twinbench.scorers.stereobj.scoring.class_mean(scores, drawn);
    end
end

function content = frame_table(detail)
    content = detail.data.keys;
    content.answered = detail.data.answered;
    content.error = detail.error;
end

function content = class_table(scored)
    data = scored.detail.data;
    facts = struct('class', {data.objects.name}, 'symmetric', data.objects.symmetric, ...
                   'diameter', data.objects.diameter, 'points', scored.detail.points_used, ...
                   'frames', accumarray(data.object, 1));
    scores = twinbench.scorers.stereobj.scoring.class_scores(scored);
    content = twinbench.core.values.with_fields(facts, scores);
end

function content = item_table(scored)
    data = scored.detail.data;
    scores = struct('item', {twinbench.core.contract.built(scored.item)}, 'score', scored.score, ...
                    'error', scored.detail.error);
    offsets = twinbench.kit.pose_causes.pose_offsets(twinbench.kit.poses.as_pages(data.pred), ...
                                                     twinbench.kit.poses.as_pages(data.truth));
    content = twinbench.core.values.with_fields(scores, offsets);
end

function content = unit_table(data)
    [~, content.unit] = twinbench.scorers.stereobj.poses.column_codes(data.keys.sequence);
end

function content = class_sums(scored)
    % The sums of the parts for each sequence and class that have frames together.
    data = scored.detail.data;
    unit = twinbench.scorers.stereobj.poses.column_codes(data.keys.sequence);
    [pairs, ~, pair] = unique([unit, data.object], 'rows');
    counts = struct('unit_number', pairs(:, 1), 'class_number', pairs(:, 2), ...
                    'frames', accumarray(pair(:), 1));
    sums = structfun(@(part) accumarray(pair(:), part), scored.parts, 'UniformOutput', false);
    content = twinbench.core.values.with_fields(counts, sums);
end

function content = curve_table(detail, metres)
    steps = 100;
    classes = detail.data.objects.name;
    x = (0:steps)' * metres / steps;
    y = zeros(numel(x), numel(classes));
    for k = 1:numel(classes)
        errors = sort(detail.error(detail.data.object == k));
        y(:, k) = twinbench.core.groups.count_below(errors, x) / numel(errors);
    end
    names = repmat([{'mean'}, classes'], numel(x), 1);
    content = struct('curve', {names(:)}, 'x', repmat(x, size(names, 2), 1), 'y', [mean(y, 2); y(:)]);
end

function cause = missed_causes(detail, diagnosis)
    % Why each frame misses 0.1 d, or 0 where it does not.
    cause = diagnosis.cause .* (detail.error >= detail.limit);
end

function content = signed_table(diagnosis)
    content = twinbench.kit.pose_bias.signed_table(diagnosis.offsets, diagnosis.is_near, 1000);
end

function content = causes_by(heading, data, cause)
    [group, names] = twinbench.scorers.stereobj.poses.column_codes(data.keys.(heading));
    totals = struct(heading, {names}, 'frames', accumarray(group, 1));
    counts = twinbench.kit.pose_causes.cause_counts(cause, group, numel(names));
    content = twinbench.core.values.with_fields(totals, counts);
end
