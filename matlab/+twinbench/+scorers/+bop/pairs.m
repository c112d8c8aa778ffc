classdef pairs
    %PAIRS Pair the estimates that count with the instances of their targets, and measure each pair once.

    methods (Static)

        function pairs = pair_up(found, target, targets, scenes, n_top)
            %PAIR_UP A row for each valid instance and each estimate of its target that a protocol keeps.
            %   TARGET is each estimate's, or 0. An estimate's rank in its target is 0 where it is cut.
            %   Equal scores are ranked by file order in file_rank, and by their poses in pose_rank.

            listed = twinbench.core.groups.where(target > 0);
            found = twinbench.core.groups.take(found, listed);
            target = target(listed, 1);
            numbers = found.pose(:, [1:3, 5:7, 9:11, 4:4:12]);
            numbers(~found.is_finite, :) = 0;
            ties = {zeros(numel(listed), 0), [~found.is_finite, numbers]};
            ranks = zeros(numel(listed), 2);
            for k = 1:2
                [~, order] = sortrows([target, -found.score, ties{k}]);
                ranks(order, k) = twinbench.core.groups.place_in_run(target(order));
            end
            if n_top < 0
                ranks(ranks > targets.inst_count(target, 1)) = 0;
            elseif n_top > 0
                ranks(ranks > n_top) = 0;
            end

            valid = twinbench.core.groups.sum_by(scenes.target, 1, numel(targets.image));
            counts = valid(target, 1) .* any(ranks, 2);
            most = twinbench.core.catalog.limit('pairs', 'bop');
            if sum(counts) > most
                error('twinbench:limit:pairs', ...
                      'There are over %d pairs of poses to measure, the limit. Lower n_top.', most);
            end
            starts = twinbench.core.groups.starts_of(valid);
            [kept, instance] = twinbench.core.groups.expand(starts(target, 1), counts);
            pairs = struct('estimate', listed(kept, 1), 'instance', instance, 'target', target(kept, 1), ...
                           'file_rank', ranks(kept, 1), 'pose_rank', ranks(kept, 2), ...
                           'pred', found.pose(kept, :), 'gt', scenes.pose(instance, :));
        end

        function errors = measure(truth, pairs, options)
            %MEASURE A field for each unscaled error, as a column, or for VSD as pairs by taus.
            %   MSSD is always among them, since the breakdown rests on it.

            asked = @(name) any(strcmp(name, options.errors));
            pred = twinbench.kit.poses.as_pages(pairs.pred);
            gt = twinbench.kit.poses.as_pages(pairs.gt);
            errors.re = twinbench.pose.rotation_error(pred, gt);
            errors.te = twinbench.pose.translation_error(pred, gt);
            for name = reshape(setdiff([options.errors, {'mssd'}], {'vsd', 're', 'te', 'rete'}), 1, [])
                errors.(name{1}) = zeros(size(pairs.target));
            end
            kernel = {'backend', options.backend, 'threads', options.threads};
            objects = truth.objects;
            object = truth.object(pairs.target, 1);
            image = truth.targets.image(pairs.target, 1);
            for k = reshape(unique(object), 1, [])
                here = object == k;
                given = {objects.model{k}.points, pred(:, :, here), gt(:, :, here)};
                camera = permute(reshape(truth.scenes.camera(image(here), :)', 3, 3, []), [2, 1, 3]);
                errors.mssd(here) = twinbench.pose.mssd(given{:}, objects.symmetries{k}, kernel{:});
                if asked('mspd')
                    errors.mspd(here) = twinbench.pose.mspd(given{:}, camera, objects.symmetries{k}, ...
                                                            kernel{:});
                end
                if asked('proj')
                    errors.proj(here) = twinbench.pose.projection_error(given{:}, camera);
                end
                for way = {'add', 'adi'; @twinbench.kit.poses.add, @twinbench.kit.poses.adds; false, true}
                    names = {way{1}, 'ad'};
                    names = names([asked(way{1}), asked('ad') && objects.by_adi(k) == way{3}]);
                    if ~isempty(names)
                        values = feval(way{2}, given{:}, kernel{:});
                        errors.(names{1})(here) = values;
                        errors.(names{end})(here) = values;
                    end
                end
            end
            if asked('vsd')
                errors.vsd = surface_errors(truth, pairs, object, image .* isfinite(errors.te), kernel);
            end
        end

    end
end

function errors = surface_errors(truth, pairs, object, image, kernel)
    % IMAGE is 0 for a pair that cannot be drawn.
    images_at_once = 16;
    choice = twinbench.kernels.backends.choose('raster', kernel);
    rule = struct('delta', truth.dataset.delta, 'taus', twinbench.kit.surface.shares());
    errors = inf(numel(image), numel(rule.taus));
    needed = unique(image(image > 0));
    for part = twinbench.core.groups.batches(ones(size(needed)), images_at_once)
        here = needed(part{1});
        depth = cellfun(@twinbench.scorers.bop.datasets.read_depth, truth.depth(here), 'UniformOutput', false);
        images = twinbench.kit.surface.depth_stack(depth, truth.scenes.depth_scale(here), ...
                                                   truth.scenes.camera(here, :));
        [is_here, image_of] = ismember(image, here);
        for k = reshape(unique(object(is_here)), 1, [])
            chosen = is_here & object == k;
            rule.diameter = truth.objects.diameter(k);
            errors(chosen, :) = ...
                twinbench.kit.surface.discrepancies(truth.objects.model{k}, ...
                                                    pairs.pred(chosen, :), ...
                                                    pairs.gt(chosen, :), images, ...
                                                    image_of(chosen), rule, choice);
        end
    end
end
