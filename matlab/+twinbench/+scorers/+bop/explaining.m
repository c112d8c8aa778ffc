classdef explaining
    %EXPLAINING The tables behind BOP's scores, and the toolkit's summary file.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            [measured, truth] = deal(scored.detail.measured, scored.detail.measured.truth);
            examine = @(name) twinbench.scorers.bop.causes.examine(scored.detail, name, run);
            by_mssd = twinbench.core.Lazy(@() examine('mssd'));
            % The breakdown counts by MSSD, which also stands in for VSD.
            examined = by_mssd;
            if ~ismember(run.options.errors{1}, {'vsd', 'mssd'})
                examined = twinbench.core.Lazy(@() examine(run.options.errors{1}));
            end
            misses = twinbench.core.Lazy(@() missed_causes(scored.detail, by_mssd.value(), run));
            tables.objects = @() object_table(scored);
            tables.items = @() item_table(scored);
            tables.pairs = @() pair_table(scored.detail);
            tables.units = @() unit_table(scored);
            tables.curves = @() curve_table(scored);
            tables.errors = @() cause_table(truth, misses.value());
            tables.by_object = @() causes_by_object(truth, misses.value());
            tables.by_visibility = @() causes_by_visibility(truth, misses.value());
            tables.signed_errors = @() signed_table(by_mssd.value());
            losses = @() twinbench.scorers.bop.causes.find_losses(scored.detail, examined.value(), run);
            draw = @(row, cause) twinbench.scorers.bop.causes.draw(measured, examined.value(), row, cause);
            tables = twinbench.core.values.with_fields(tables, twinbench.kit.causes.tables(losses, draw));
            if ~isfield(scored.detail, 'judged')
                return
            end
            [judged, limit] = deal(scored.detail.judged, share_of_diameter());
            object_columns = @twinbench.scorers.bop.detection_tables.object_columns;
            tables.objects = @() with_objects(truth, object_columns(judged));
            tables.items = @() twinbench.core.contract.scored_items(scored);
            tables.curves = @() twinbench.scorers.bop.detection_tables.curve_table(judged);
            tables.false_estimates = @() twinbench.scorers.bop.detection_tables.false_table(measured, ...
                                                                                            limit, run);
            tables.estimates = @() twinbench.scorers.bop.detection_tables.estimate_table(judged);
            tables.instances = @() twinbench.scorers.bop.detection_tables.instance_table(judged);
        end

        function score = resampler(table, keys, run)
            %RESAMPLER Resample detection's APs. Recalls are functions of sums, and are left to REDUCE.
            score = [];
            if twinbench.scorers.bop.tasks.is_detection(run)
                score = twinbench.scorers.bop.detection_tables.weighted_headline(table, keys, run);
            end
        end

        function export(scored, metrics, run)
            %EXPORT Write the toolkit's summary, if a folder was given for it.
            if isempty(run.options.scores_dir)
                return
            end
            [name, keys] = summary_layout(twinbench.scorers.bop.tasks.is_detection(run));
            scores = structfun(@(key) metrics{strcmp(key, metrics(:, 1)), 2}, keys, 'UniformOutput', false);
            path = fullfile(run.options.scores_dir, scored.detail.measured.name, name);
            twinbench.formats.output.write_whole(path, [twinbench.formats.json.json_text(scores), newline]);
        end

    end
end

function share = share_of_diameter()
    share = 0.1;
end

function [name, keys] = summary_layout(is_detection)
    % The name of the toolkit's summary file, and our key for each of its own.
    if is_detection
        name = 'scores_bop24.json';
        keys = struct('bop24_average_time_per_image', 'time_per_image', 'bop24_mAP', 'ap', ...
                      'bop24_mAP_mspd', 'ap_mspd', 'bop24_mAP_mssd', 'ap_mssd', ...
                      'bop24_mAP_mssd_mm', 'ap_mssd_mm', 'bop25_mAP', 'ap_mssd', ...
                      'bop25_mAP_mm', 'ap_mssd_mm');
    else
        name = 'scores_bop19.json';
        keys = struct('bop19_average_recall', 'ar', 'bop19_average_recall_mspd', 'ar_mspd', ...
                      'bop19_average_recall_mssd', 'ar_mssd', 'bop19_average_recall_vsd', 'ar_vsd', ...
                      'bop19_average_time_per_image', 'time_per_image');
    end
end

function content = object_table(scored)
    sums = twinbench.scorers.bop.scoring.object_sums(scored);
    figures = twinbench.core.values.with_fields(struct('instances', sums.instances), per_instance(sums));
    content = with_objects(scored.detail.measured.truth, figures);
end

function content = with_objects(truth, figures)
    content = struct('object', {object_keys(truth)}, 'diameter', truth.objects.diameter, ...
                     'symmetries', cellfun('size', truth.objects.symmetries, 3));
    content = with_names(twinbench.core.values.with_fields(content, figures), truth);
end

function content = item_table(scored)
    % List the targets that have a valid instance, with each part as a share of those.
    content = struct('item', {twinbench.core.contract.built(scored.item)}, ...
                     'score', twinbench.core.contract.built(scored.score), ...
                     'instances', scored.parts.instances, 'answered', scored.detail.measured.has_estimate);
    content = twinbench.core.values.with_fields(content, per_instance(scored.parts));
    content = twinbench.core.groups.take(content, content.instances > 0);
end

function shares = per_instance(sums)
    shares = structfun(@(found) twinbench.kit.rates.ratio(found, sums.instances), ...
                       rmfield(sums, 'instances'), 'UniformOutput', false);
end

function content = pair_table(detail)
    [truth, pairs, ranks] = deal(detail.measured.truth, detail.measured.pairs, detail.ranks);
    [~, kept] = sortrows([pairs.target, ranks]);
    kept = kept(ranks(kept, 1) > 0, 1);
    place = twinbench.core.groups.place_in_run(truth.scenes.target);
    names = twinbench.scorers.bop.scoring.joined_ids(truth.targets.ids(pairs.target(kept, 1), :));
    content = struct('item', {names}, 'rank', ranks(kept, 1), ...
                     'instance', place(pairs.instance(kept, 1), 1), 'confidence', pairs.score(kept, 1));
    for name = sort(fieldnames(detail.measured.errors))'
        headings = name;
        if strcmp(name{1}, 'vsd')
            headings = arrayfun(@(tau) sprintf('vsd_%02d', tau), 5:5:50, 'UniformOutput', false);
        end
        for k = 1:numel(headings)
            content.(headings{k}) = detail.measured.errors.(name{1})(kept, k);
        end
    end
end

function content = unit_table(scored)
    sums = twinbench.core.contract.by_unit(scored);
    content = struct('unit', {sums.unit}, 'kind', {repmat({scored.detail.unit_kind}, size(sums.unit))});
    content = twinbench.core.values.with_fields(content, rmfield(sums, {'unit', 'count'}));
end

function content = curve_table(scored)
    curve_steps = 100;
    detail = scored.detail;
    content = struct('curve', {cell(0, 1)}, 'x', zeros(0, 1), 'y', zeros(0, 1));
    for name = fieldnames(detail.hits)'
        hits = detail.hits.(name{1});
        x = (1:numel(hits))' / numel(hits);
        if isfield(detail.distances, name{1})
            x = (0:curve_steps)' / curve_steps;
            hits = twinbench.core.groups.count_below(sort(detail.distances.(name{1})), ...
                                                     x * twinbench.scorers.bop.scoring.area_millimetres());
        end
        content.curve = [content.curve; repmat(name, size(x))];
        content.x = [content.x; x];
        content.y = [content.y; twinbench.kit.rates.ratio(hits, sum(scored.parts.instances))];
    end
end

function cause = missed_causes(detail, examined, run)
    % Keep the causes of the counted instances that are missed at an MSSD of 0.1 diameters.
    errors = twinbench.scorers.bop.matching.compared_errors(detail.measured, 'mssd', run);
    right = twinbench.scorers.bop.matching.match(detail.measured, detail.ranks, errors, share_of_diameter());
    cause = examined.diagnosis.cause .* (right == 0 & detail.measured.truth.scenes.is_counted);
end

function content = signed_table(examined)
    content = twinbench.kit.pose_bias.signed_table(examined.diagnosis.offsets, examined.diagnosis.is_near, 1);
end

function content = cause_table(truth, misses)
    content = twinbench.kit.pose_causes.cause_table(misses(truth.scenes.is_counted, 1));
end

function content = causes_by_object(truth, misses)
    object_of = truth.object(truth.scenes.target, 1);
    counts = causes_by('object', object_keys(truth), object_of, truth, misses);
    names = with_names(struct('object', {counts.object}), truth);
    content = twinbench.core.values.with_fields(names, rmfield(counts, 'object'));
end

function content = causes_by_visibility(truth, misses)
    names = {'under 25%'; '25% to 50%'; '50% to 75%'; '75% or more'};
    band = 1 + sum(truth.scenes.visibility >= [0.25, 0.5, 0.75], 2);
    content = causes_by('visible', names, band, truth, misses);
end

function content = causes_by(heading, names, group, truth, misses)
    instances = twinbench.core.groups.sum_by(group, truth.scenes.is_counted, numel(names));
    counts = struct(heading, {names}, 'instances', instances);
    by_cause = twinbench.kit.pose_causes.cause_counts(misses, group, numel(names));
    content = twinbench.core.values.with_fields(counts, by_cause);
end

function content = with_names(content, truth)
    % Add the objects' names, for a data set that has some.
    if ~isempty(truth.dataset.object_names)
        content.name = twinbench.scorers.bop.attempts.object_names(truth, truth.objects.id);
    end
end

function names = object_keys(truth)
    names = arrayfun(@(id) sprintf('obj%d', id), truth.objects.id, 'UniformOutput', false);
end
