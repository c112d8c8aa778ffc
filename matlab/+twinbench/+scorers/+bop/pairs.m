classdef pairs
    %PAIRS Pair the estimates that count with the instances of their targets, and measure each pair once.

    methods (Static)

        function pairs = pair_up(estimates, target, targets, scenes, n_top, is_cut)
            %PAIR_UP A row for each valid instance and each estimate of its target that either protocol keeps.
            %   TARGET is each estimate's, or 0. An estimate's rank in its target is 0 where it is cut. Equal
            %   scores are ranked by file order in file_rank, and by their poses in pose_rank. The optional
            %   IS_CUT, as estimates by 2, marks those that detection's cap has cut in either ranking.
            listed = twinbench.core.groups.where(target > 0);
            estimates = twinbench.core.groups.take(estimates, listed);
            target = target(listed, 1);
            ranks = twinbench.scorers.bop.estimates.ranks_within(estimates, target);
            option = 'n_top';
            if nargin > 5
                ranks(is_cut(listed, :)) = 0;
                option = 'max_estimates';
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
                      'There are over %d pairs of poses to measure, the limit. Lower %s.', most, option);
            end
            starts = twinbench.core.groups.starts_of(valid);
            [kept, instance] = twinbench.core.groups.expand(starts(target, 1), counts);
            pairs = struct('estimate', listed(kept, 1), 'instance', instance, 'target', target(kept, 1), ...
                           'file_rank', ranks(kept, 1), 'pose_rank', ranks(kept, 2), ...
                           'score', estimates.score(kept, 1), ...
                           'pred', estimates.pose(kept, :), 'truth', scenes.pose(instance, :));
        end

        function errors = measure(truth, pairs, run)
            %MEASURE A field for each unscaled error, as a column, or for VSD as pairs by taus.
            %   MSSD is always among them, since the breakdown rests on it.
            names = [{'mssd'}, run.options.errors];
            asked = @(name) any(strcmp(name, names));
            pred_poses = twinbench.kit.poses.as_pages(pairs.pred);
            true_poses = twinbench.kit.poses.as_pages(pairs.truth);
            errors.re = twinbench.kit.pose_errors.rotation_error(pred_poses, true_poses);
            errors.te = twinbench.kit.pose_errors.translation_error(pred_poses, true_poses);
            for name = names(~ismember(names, {'vsd', 're', 'te', 'rete'}))
                errors.(name{1}) = zeros(size(pairs.target));
            end
            kernel = {'backend', run.options.backend, 'threads', run.options.threads};
            [objects, object_of] = deal(truth.objects, truth.object(pairs.target, 1));
            image = truth.targets.image(pairs.target, 1);
            advance = twinbench.core.progress.start('Measuring poses', numel(image));
            for k = reshape(unique(object_of), 1, [])
                here = object_of == k;
                given = {objects.model{k}.points, pred_poses(:, :, here), true_poses(:, :, here)};
                camera = permute(reshape(truth.scenes.camera(image(here), :)', 3, 3, []), [2, 1, 3]);
                alike = objects.symmetries{k};
                errors.mssd(here) = twinbench.kit.pose_errors.mssd(given{:}, alike, kernel{:});
                if asked('mspd')
                    errors.mspd(here) = twinbench.kit.pose_errors.mspd(given{:}, camera, alike, kernel{:});
                end
                if asked('proj')
                    errors.proj(here) = twinbench.kit.pose_errors.projection_error(given{:}, camera);
                end
                if asked('add')
                    errors.add(here) = twinbench.kit.poses.add(given{:}, kernel{:});
                end
                if asked('adi')
                    errors.adi(here) = twinbench.kit.poses.adds(given{:}, kernel{:});
                end
                if asked('ad')
                    ways = {'add', @twinbench.kit.poses.add; 'adi', @twinbench.kit.poses.adds};
                    [same, distance] = ways{1 + objects.by_adi(k), :};
                    if asked(same)
                        errors.ad(here) = errors.(same)(here);
                    else
                        errors.ad(here) = distance(given{:}, kernel{:});
                    end
                end
                advance(nnz(here));
            end
            if asked('vsd')
                errors.vsd = surface_errors(truth, pairs, isfinite(errors.te), kernel);
            end
        end

    end
end

function errors = surface_errors(truth, pairs, is_finite, kernel)
    % VSD as pairs by taus. Only a few depth images are held at a time.
    images_at_once = 16;
    choice = twinbench.kernels.backends.choose('raster', kernel);
    rule = struct('delta', truth.dataset.delta, 'taus', twinbench.kit.surface.shares());
    [image, object_of] = deal(truth.targets.image(pairs.target, 1), truth.object(pairs.target, 1));
    errors = inf(numel(image), numel(rule.taus));
    needed = unique(image(is_finite));
    advance = twinbench.core.progress.start('Drawing poses', numel(needed));
    for part = twinbench.core.groups.batches(ones(size(needed)), images_at_once)
        here = needed(part{1});
        depth = cellfun(@twinbench.scorers.bop.layout.read_depth, truth.depth(here), ...
                        'UniformOutput', false);
        images = twinbench.kit.surface.stack_images(depth, truth.scenes.depth_scale(here), ...
                                                    truth.scenes.camera(here, :));
        [is_here, image_of] = ismember(image, here);
        is_here = is_here & is_finite;
        for k = reshape(unique(object_of(is_here)), 1, [])
            chosen = is_here & object_of == k;
            rule.diameter = truth.objects.diameter(k);
            errors(chosen, :) = twinbench.kit.surface.discrepancies(truth.objects.model{k}, ...
                                                                    pairs.pred(chosen, :), ...
                                                                    pairs.truth(chosen, :), images, ...
                                                                    image_of(chosen), rule, choice);
        end
        advance(numel(here));
    end
end
