classdef explaining
    %EXPLAINING The tables behind BOP's scores, and the toolkit's summary file.

    methods (Static)

        function tables = report(items, options, quirks)
            %REPORT The builders of the tables behind BOP's scores.

            truth = items.data.truth;
            blame = twinbench.core.Lazy(@() twinbench.scorers.bop.explaining.blame(items, options, quirks));
            bands = {'under 25%'; '25% to 50%'; '50% to 75%'; '75% or more'};

            tables.objects = @() object_table(items);
            tables.items = @() item_table(items);
            tables.pairs = @() pair_table(items);
            tables.units = @() unit_table(items, options.resample);
            tables.curves = @() curve_table(items);
            tables.errors = @() twinbench.kit.pose_causes.cause_table(getfield(blame.value(), 'cause'));
            tables.by_object = @() causes_by('object', names_of(truth.objects.id, 'obj'), ...
                                             truth.object(truth.scenes.target, 1), blame.value());
            tables.by_visibility = @() causes_by('visible', bands, ...
                                                 1 + sum(truth.scenes.visibility >= [0.25 0.5 0.75], 2), ...
                                                 blame.value());
            drawn = twinbench.kit.drawings.tables(@() worst_instances(items.data, blame.value()), ...
                                                  @(row) draw(row, items.data, blame.value()));
            tables = twinbench.core.values.with_fields(tables, drawn);
        end

        function export(items, metrics, options)
            %EXPORT Write the toolkit's summary, if a folder was given for it.

            if isempty(options.scores_dir)
                return
            end
            scores = struct();
            for ending = {'', '_mspd', '_mssd', '_vsd'}
                scores.(['bop19_average_recall', ending{1}]) = metrics(['ar', ending{1}]);
            end
            scores.bop19_average_time_per_image = metrics('time_per_image');
            path = fullfile(options.scores_dir, items.data.name, 'scores_bop19.json');
            twinbench.formats.output.write_whole(path, [twinbench.formats.json.json_text(scores), newline]);
        end

        function score = resampler(report, keys, ~, ~)
            %RESAMPLER Every headline metric is a ratio of two sums over the units.

            units = report.table('units');
            parts = cellfun(@(key) units.(strtok(key, '@'))', keys(:), 'UniformOutput', false);
            parts = vertcat(parts{:});
            score = @(weights) parts * weights ./ max(units.instances' * weights, 1);
        end

        function found = blame(items, options, quirks)
            %BLAME Each instance's cause and, where a spare estimate is to blame, their pair; else 0.

            share_of_diameter = 0.1;
            [truth, pairs] = deal(items.data.truth, items.data.pairs);
            target = truth.scenes.target;
            errors = twinbench.scorers.bop.matching.judged(items.data, 'mssd', quirks);
            right = twinbench.scorers.bop.matching.match(pairs, items.rank, errors, share_of_diameter, target);
            is_taken = ismember(pairs.estimate, pairs.estimate(right(right > 0)));
            spare = items.rank .* ~(is_taken | right(pairs.instance, 1) > 0);
            found.pair = twinbench.scorers.bop.matching.match(pairs, spare, items.data.errors.mssd, Inf, target);

            found.cause = (right == 0) * find(strcmp('missing', twinbench.kit.pose_causes.cause_names()));
            kernel = {'backend', options.backend, 'threads', options.threads};
            object = truth.object(target, 1) .* (found.pair > 0);
            for k = reshape(unique(object(object > 0)), 1, [])
                pred = pairs.pred(found.pair(object == k), :);
                gt = nearest_alike(pred, truth.scenes.pose(object == k, :), truth.objects.symmetries{k});
                poses = cellfun(@twinbench.kit.poses.as_pages, {pred, gt}, 'UniformOutput', false);
                reach = share_of_diameter * truth.objects.diameter(k);
                found.cause(object == k) = twinbench.kit.pose_causes.causes(truth.objects.model{k}.points, ...
                                                                            poses{:}, reach, false, kernel{:});
            end
        end

    end
end

function content = object_table(items)
    objects = items.data.truth.objects;
    [counts, sums] = twinbench.scorers.bop.scoring.group_sums(items, items.data.truth.object);
    content = struct('object', {names_of(objects.id, 'obj')}, 'diameter', objects.diameter, ...
                     'symmetries', cellfun('size', objects.symmetries, 3), 'instances', counts);
    content = with_columns(content, items.keys, sums ./ max(counts, 1));
end

function content = item_table(items)
    kept = twinbench.core.groups.where(items.instances > 0);
    scores = items.parts(kept, :) ./ items.instances(kept, 1);
    is_recall = startsWith(items.keys, {'ar_', 'recall_'});
    content = struct('item', {names_of(items.data.truth.targets.ids(kept, :), '')}, ...
                     'score', sum(scores(:, is_recall), 2) / nnz(is_recall), ...
                     'instances', items.instances(kept, 1), ...
                     'answered', items.data.answered(kept, 1));
    content = with_columns(content, items.keys, scores);
end

function content = pair_table(items)
    data = items.data;
    [~, kept] = sortrows([data.pairs.target, items.rank]);
    kept = kept(items.rank(kept, 1) > 0, 1);
    slot = twinbench.core.groups.place_in_run(data.truth.scenes.target);
    ids = data.truth.targets.ids(data.pairs.target(kept, 1), :);
    content = struct('item', {names_of(ids, '')}, 'rank', items.rank(kept, 1), ...
                     'instance', slot(data.pairs.instance(kept, 1), 1), ...
                     'confidence', data.score(kept, 1));
    for name = sort(fieldnames(data.errors))'
        headings = name;
        if strcmp(name{1}, 'vsd')
            headings = arrayfun(@(tau) sprintf('vsd_%02d', tau), 5:5:50, 'UniformOutput', false);
        end
        content = with_columns(content, headings, data.errors.(name{1})(kept, :));
    end
end

function content = unit_table(items, kind)
    truth = items.data.truth;
    if isempty(kind)
        kinds = {'image', 'scene'};
        kind = kinds{1 + truth.dataset.video};
    end
    [ids, ~, unit] = unique(truth.targets.ids(:, 1:1 + strcmp(kind, 'image')), 'rows');
    [counts, sums] = twinbench.scorers.bop.scoring.group_sums(items, unit(:));
    content = struct('unit', {names_of(ids, '')}, 'kind', {repmat({kind}, size(counts))}, ...
                     'instances', counts);
    content = with_columns(content, items.keys, sums);
end

function content = curve_table(items)
    [steps, area_millimetres] = deal(100, 100);
    content = struct('curve', {cell(0, 1)}, 'x', zeros(0, 1), 'y', zeros(0, 1));
    for name = fieldnames(items.hits)'
        hits = items.hits.(name{1});
        x = (1:numel(hits))' / numel(hits);
        if isfield(items.distances, name{1})
            x = (0:steps)' / steps;
            hits = twinbench.core.groups.count_below(sort(items.distances.(name{1})), ...
                                                     x * area_millimetres);
        end
        content.curve = [content.curve; repmat(name, size(x))];
        content.x = [content.x; x];
        content.y = [content.y; hits / max(sum(items.instances), 1)];
    end
end

function content = causes_by(heading, names, group, blame)
    counts = struct(heading, {names}, ...
                    'instances', twinbench.core.groups.sum_by(group, 1, numel(names)));
    causes = twinbench.kit.pose_causes.cause_counts(blame.cause, group, numel(names));
    content = twinbench.core.values.with_fields(counts, causes);
end

function wrong = worst_instances(data, blame)
    % The worst instance of each target, worst first.
    % An estimate this many diameters off is of something else, and its drawing shows two dots.
    far = 2;
    wrong = twinbench.core.groups.where(blame.pair > 0);
    shares = twinbench.scorers.bop.matching.judged(data, 'mssd', {});
    interest = shares(blame.pair(wrong, 1), 1);
    interest(interest >= far) = -interest(interest >= far);
    wrong = wrong(twinbench.kit.items.largest_first(interest), 1);
    wrong = wrong(twinbench.core.groups.is_first(data.truth.scenes.target(wrong, 1)), 1);
end

function drawing = draw(instance, data, blame)
    pair = twinbench.core.groups.take(data.pairs, blame.pair(instance));
    shares = twinbench.scorers.bop.matching.judged(data, 'mssd', {});
    causes = twinbench.kit.pose_causes.cause_names();
    caption = sprintf('MSSD of %.2f diameters, mostly %s.', shares(blame.pair(instance), 1), ...
                      causes{blame.cause(instance)});
    model = data.truth.objects.model{data.truth.object(pair.target)};
    name = names_of(data.truth.targets.ids(pair.target, :), '');
    drawing = twinbench.kit.pose_causes.pose_drawing(name{1}, caption, model.points, ...
                                                     twinbench.kit.poses.as_pages(pair.pred), ...
                                                     twinbench.kit.poses.as_pages(pair.gt));
end

function content = with_columns(content, keys, values)
    for k = 1:numel(keys)
        content.(strtok(keys{k}, '@')) = values(:, k);
    end
end

function names = names_of(ids, prefix)
    names = cell(0, 1);
    if ~isempty(ids)
        layout = [prefix, '%d', repmat('/%d', 1, size(ids, 2) - 1), '\n'];
        names = strsplit(sprintf(layout, ids'), newline)';
        names(end) = [];
    end
end

function gt = nearest_alike(pred, gt, symmetries)
    % Turn each true pose by the symmetry that brings it nearest to the estimate's rotation.
    [i, j] = deal([1 1 1 2 2 2 3 3 3], [1 2 3 1 2 3 1 2 3]);
    between = gt(:, i) .* pred(:, j) + gt(:, i + 4) .* pred(:, j + 4) + ...
        gt(:, i + 8) .* pred(:, j + 8);
    maps = twinbench.kernels.deviation.as_maps(symmetries);
    turns = reshape(maps(:, :, [1:3, 5:7, 9:11]), [], 9)';
    chosen = zeros(size(gt, 1), 1);
    for part = twinbench.core.groups.batches(repmat(size(turns, 2), size(chosen)), 2^20)
        [~, chosen(part{1})] = max(floor(between(part{1}, :) * turns * 1e9 + 0.5), [], 2);
    end
    gt = reshape(twinbench.kernels.deviation.composed(reshape(gt, [], 1, 12), maps(chosen, :, :)), [], 12);
end
