classdef scoring
    %SCORING From each pair's errors to matches, and from matches to recalls. Detection branches off here.

    methods (Static)

        function scored = score(data, run)
            %SCORE Match afresh at every threshold of every error. The items are the targets.
            %   The part instances is a target's share of the denominator, and each other part its share of
            %   one metric's numerator. The detail has measured, each pair's ranks under the protocol, and
            %   unit_kind, which is image or scene. By error, its hits count the matches at each threshold,
            %   and its distances have each instance's error for an area. Detection has judged in place
            %   of those two.
            measured = data.measured;
            truth = measured.truth;
            per_target = @(values) twinbench.core.groups.sum_by(truth.scenes.target, values, ...
                                                                numel(truth.targets.image));
            ranks = measured.pairs.pose_rank;
            if run.has('score-ties')
                ranks = measured.pairs.file_rank;
            end
            kind = run.options.resample;
            if isempty(kind)
                kinds = {'image', 'scene'};
                kind = kinds{1 + truth.dataset.is_video};
            end
            if twinbench.scorers.bop.tasks.is_detection(run)
                scored = score_detection(measured, ranks, kind, run);
                return
            end
            instances = per_target(1);
            if run.options.n_top > 0
                instances = min(instances, run.options.n_top);
            end

            averaged = {'vsd', 'mssd', 'mspd'};
            [found, hits, distances] = deal(struct());
            for listed = run.options.errors
                name = listed{1};
                errors = twinbench.scorers.bop.matching.compared_errors(measured, name, run);
                limits = twinbench.scorers.bop.matching.thresholds(name, run.has('te-units'));
                % By instance and threshold, the share of the taus at which it is matched.
                matched = twinbench.scorers.bop.matching.match(measured, ranks, errors, limits);
                share = sum(matched > 0, 2) / size(matched, 2);
                hits.(name) = reshape(sum(share, 1), [], 1);
                part = ['recall_', name];
                if any(strcmp(name, averaged))
                    part = ['ar_', name];
                end
                found.(part) = per_target(sum(share, 3) / size(share, 3));
                if any(strcmp(name, {'ad', 'add', 'adi'}))
                    distances.(name) = matched_distances(measured, ranks, name);
                    area = max(1 - distances.(name) / twinbench.scorers.bop.scoring.area_millimetres(), 0);
                    found.(['auc_', name]) = per_target(area);
                end
            end
            parts.instances = instances;
            if all(isfield(hits, averaged))
                parts.ar = (found.ar_vsd + found.ar_mssd + found.ar_mspd) / 3;
            end
            parts = twinbench.core.values.with_fields(parts, found);
            note_quirks(measured, instances, run);

            ids = truth.targets.ids;
            scored.item = @() twinbench.scorers.bop.scoring.joined_ids(ids);
            scored.score = @() mean_recall(parts);
            scored.unit = @() twinbench.scorers.bop.scoring.joined_ids(ids(:, 1:1 + strcmp(kind, 'image')));
            scored.parts = parts;
            scored.detail = struct('measured', measured, 'ranks', ranks, 'hits', hits, ...
                                   'distances', distances, 'unit_kind', kind);
        end

        function metrics = reduce(sums, run)
            %REDUCE Each recall and area as a share of the valid instances, and the number of those.
            %   No AP is a function of sums, so all of detection's metrics are MORE_METRICS.
            metrics = cell(0, 2);
            if ~twinbench.scorers.bop.tasks.is_detection(run)
                metrics = [shares_of(sums); {'targets', sums.instances}];
            end
        end

        function metrics = more_metrics(scored, run)
            %MORE_METRICS The time, the recalls at each threshold, the means over objects and each object's.
            [detail, objects] = deal(scored.detail, scored.detail.measured.truth.objects);
            if isfield(detail, 'judged')
                metrics = twinbench.scorers.bop.detection.metrics(detail.measured, detail.judged);
                return
            end
            metrics = {'time_per_image', detail.measured.time_per_image};
            for listed = {'mssd', 'mspd'; 'd', 'px'}
                [name, unit] = listed{:};
                if isfield(detail.hits, name)
                    recalls = twinbench.kit.rates.ratio(detail.hits.(name), sum(scored.parts.instances));
                    keys = arrayfun(@(limit) sprintf('recall_%s@%.2g%s', name, limit, unit), ...
                                    twinbench.scorers.bop.matching.thresholds(name, false), ...
                                    'UniformOutput', false);
                    metrics = [metrics; keys, num2cell(recalls)]; %#ok<AGROW>
                end
            end

            sums = twinbench.scorers.bop.scoring.object_sums(scored);
            present = twinbench.core.groups.where(sums.instances > 0);
            shares = shares_of(twinbench.core.groups.take(sums, present));
            [keys, by_object] = deal(shares(:, 1), [shares{:, 2}]);
            for k = 1:numel(keys)
                if strncmp(keys{k}, 'recall_', 7) && run.has('absent-objects-in-mean')
                    metrics(end + 1, :) = {['mean/', keys{k}], sum(by_object(:, k)) / objects.listed};
                elseif strncmp(keys{k}, 'recall_', 7) || strncmp(keys{k}, 'auc_', 4)
                    metrics(end + 1, :) = {['mean/', keys{k}], sum(by_object(:, k)) / max(numel(present), 1)};
                end
            end
            for k = 1:numel(present)
                prefix = sprintf('obj%d/', objects.id(present(k)));
                own = cellfun(@(key) [prefix, key], keys, 'UniformOutput', false);
                metrics = [metrics; own, num2cell(by_object(k, :)')]; %#ok<AGROW>
            end
            if run.options.ycb_auc
                metrics = [metrics; ycb_metrics(detail, sums.instances)];
            end
        end

        function sums = object_sums(scored)
            %OBJECT_SUMS Each part summed over the targets of each object.
            object_of = scored.detail.measured.truth.object;
            sums = structfun(@(part) accumarray(object_of, part), scored.parts, 'UniformOutput', false);
        end

        function names = joined_ids(ids)
            %JOINED_IDS Name each row of IDS as the tables do, such as 2/61/5.
            names = cell(0, 1);
            if ~isempty(ids)
                layout = ['%d', repmat('/%d', 1, size(ids, 2) - 1), '\n'];
                names = strsplit(sprintf(layout, ids'), newline)';
                names(end) = [];
            end
        end

        function millimetres = area_millimetres()
            %AREA_MILLIMETRES The threshold at which the area under recall ends.
            millimetres = 100;
        end

    end
end

function scored = score_detection(measured, ranks, kind, run)
    % The items are the listed images, since one without a target can hold false estimates.
    image_ids = measured.truth.targets.image_ids;
    unit_ids = image_ids(:, 1:1 + strcmp(kind, 'image'));
    unit_of = cumsum(twinbench.core.groups.opens_run(unit_ids(:, 1), unit_ids(:, end)));
    judged = twinbench.scorers.bop.detection.judge(measured, ranks, unit_of, run);
    parts = twinbench.scorers.bop.detection.image_parts(measured, judged, run);
    scored.item = @() twinbench.scorers.bop.scoring.joined_ids(image_ids);
    scored.score = @() twinbench.scorers.bop.detection.image_scores(parts);
    scored.unit = @() twinbench.scorers.bop.scoring.joined_ids(unit_ids);
    scored.parts = parts;
    scored.detail = struct('measured', measured, 'ranks', ranks, 'unit_kind', kind, 'judged', judged);
end

function metrics = ycb_metrics(detail, instances)
    % The YCB-Video toolbox's figures: pooled, as means over objects, and by object.
    [truth, present] = deal(detail.measured.truth, twinbench.core.groups.where(instances > 0));
    object_of = truth.object(truth.scenes.target, 1);
    [keys, pooled] = ycb_figures(detail.distances, object_of > 0, sum(instances));
    [own, own_keys] = deal(zeros(numel(keys), numel(present)), cell(numel(keys), numel(present)));
    for k = 1:numel(present)
        [~, own(:, k)] = ycb_figures(detail.distances, object_of == present(k), instances(present(k)));
        own_keys(:, k) = strcat(sprintf('obj%d/', truth.objects.id(present(k))), keys);
    end
    metrics = [[keys; strcat('mean/', keys); own_keys(:)], ...
               num2cell([pooled; sum(own, 2) / max(numel(present), 1); own(:)])];
end

function [keys, values] = ycb_figures(distances, is_in, count)
    [reach, ycb_millimetres] = deal(twinbench.scorers.bop.scoring.area_millimetres(), 20);
    [keys, values] = deal(cell(0, 1), zeros(0, 1));
    for name = fieldnames(distances)'
        errors = distances.(name{1});
        errors = errors(is_in & isfinite(errors), 1);
        % The toolbox takes each step of the curve at its upper end, which adds the last error.
        area = (sum(reach - errors) + max([errors; 0])) / reach;
        keys = [keys; {['auc_ycb_', name{1}, '@10cm']; ['recall_', name{1}, '@2cm']}]; %#ok<AGROW>
        values = [values; [area; nnz(errors < ycb_millimetres)] / max(count, 1)]; %#ok<AGROW>
    end
end

function names = one_threshold()
    % The errors with one threshold, and how their metric keys name it.
    names = struct('ad', '0.1d', 'add', '0.1d', 'adi', '0.1d', 'proj', '5px', ...
                   're', '5deg', 'te', '5cm', 'rete', '5deg5cm');
end

function shares = shares_of(sums)
    % Divide each part by the instances, under the key of its metric.
    shares = cell(0, 2);
    threshold_of = one_threshold();
    for listed = fieldnames(sums)'
        part = listed{1};
        if strncmp(part, 'ar', 2)
            key = part;
        elseif strncmp(part, 'recall_', 7)
            key = [part, '@', threshold_of.(part(8:end))];
        elseif strncmp(part, 'auc_', 4)
            key = [part, '@10cm'];
        else
            continue
        end
        shares(end + 1, :) = {key, twinbench.kit.rates.ratio(sums.(part), sums.instances)}; %#ok<AGROW>
    end
end

function scores = mean_recall(parts)
    found = struct2cell(parts);
    recalls = [found{startsWith(fieldnames(parts), {'ar_', 'recall_'})}];
    scores = sum(twinbench.kit.rates.ratio(recalls, parts.instances), 2) / size(recalls, 2);
end

function distances = matched_distances(measured, ranks, name)
    % Match once, at the end of the area; an instance without a match is infinitely far.
    limit = twinbench.scorers.bop.scoring.area_millimetres();
    pair = twinbench.scorers.bop.matching.match(measured, ranks, measured.errors.(name), limit);
    distances = [Inf; measured.errors.(name)];
    distances = distances(1 + pair, 1);
end

function note_quirks(measured, instances, run)
    [truth, pairs, names] = deal(measured.truth, measured.pairs, run.options.errors);
    run.note('score-ties', numel(unique(pairs.target(pairs.file_rank ~= pairs.pose_rank))));
    thresholds = @twinbench.scorers.bop.matching.thresholds;
    run.note('far-origin', twinbench.scorers.bop.matching.lost_as_far(measured, names));
    lost_by_unit = false(size(pairs.target));
    for name = {'te', 'rete'}
        if ismember(name{1}, names)
            errors = twinbench.scorers.bop.matching.scaled_errors(measured, name{1});
            passes = @(in_mm) twinbench.scorers.bop.matching.could_match(errors, thresholds(name{1}, in_mm));
            lost_by_unit = lost_by_unit | (passes(false) & ~passes(true));
        end
    end
    run.note('te-units', lost_by_unit);
    if any(isfield(one_threshold(), names))
        present = nnz(accumarray(truth.object, instances));
        run.note('absent-objects-in-mean', truth.objects.listed - present, 'total', truth.objects.listed);
    end
end
