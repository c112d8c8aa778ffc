classdef matching
    %MATCHING Compare errors with their thresholds, and match estimates to instances.

    methods (Static)

        function matched = match(pairs, ranks, errors, limits, instance_target)
            %MATCH The pair that each instance is matched in, or 0, as instances by variants by limits.
            %   ERRORS is pairs by variants by 1 by criteria, and LIMITS 1 by 1 by limits by criteria. In
            %   order of RANKS, an estimate goes through its target's free instances, and keeps the last
            %   that improves on every criterion. The loops run over ranks and places within a target,
            %   never over targets.

            shape = [size(errors, 2), size(limits, 3)];
            matched = zeros([numel(instance_target), shape]);
            slot = twinbench.core.groups.place_in_run(instance_target);
            slot = slot(pairs.instance, 1);
            listed = twinbench.core.groups.where(ranks > 0 & any(all(errors < max(limits, [], 3), 4), 2));
            [~, order] = sortrows([ranks(listed, 1), slot(listed, 1)]);
            listed = listed(order, 1);
            for same_rank = twinbench.core.groups.runs_of(ranks(listed, 1))
                ranked = listed(same_rank{1});
                [targets, ~, owner] = unique(pairs.target(ranked));
                best = repmat(limits, numel(targets), shape(1));
                chosen = zeros([numel(targets), shape]);
                for part = twinbench.core.groups.runs_of(slot(ranked))
                    pair = ranked(part{1});
                    own = owner(part{1});
                    here = best(own, :, :, :);
                    values = repmat(errors(pair, :, :, :), [1, 1, shape(2)]);
                    improves = all(values < here, 4) & matched(pairs.instance(pair), :, :) == 0;
                    replaced = repmat(improves, [1, 1, 1, size(limits, 4)]);
                    here(replaced) = values(replaced);
                    best(own, :, :, :) = here;
                    chosen(own, :, :) = improves .* pair + ~improves .* chosen(own, :, :);
                end
                [~, column, pair] = find(chosen(:, :));
                matched(pairs.instance(pair(:)) + size(matched, 1) * (column(:) - 1)) = pair;
            end
        end

        function [errors, limits, skipped] = judged(data, name, quirks)
            %JUDGED An error as it is compared with its thresholds, and those, as MATCH takes them.
            %   SKIPPED marks the pairs that the toolkit takes to be far apart, by their origins alone.

            usual_width = 640;
            te_limits = [50, 5];
            te_limit = te_limits(1 + any(strcmp('te-units', quirks)));
            diameter = data.truth.objects.diameter(data.truth.object(data.pairs.target, 1), 1);
            skipped = false(size(diameter));
            if strcmp(name, 'rete')
                errors = cat(4, data.errors.re, data.errors.te);
                limits = cat(4, 5, te_limit);
                return
            end
            errors = data.errors.(name);
            switch name
                case 'vsd'
                    limits = twinbench.kit.surface.shares();
                    [pred, gt] = deal(data.pairs.pred(:, 4:4:12), data.pairs.gt(:, 4:4:12));
                    apart = sqrt(sum((pred(:, 1:2) ./ pred(:, 3) - gt(:, 1:2) ./ gt(:, 3)).^2, 2));
                    overlaps = apart < diameter / 2 .* (1 ./ pred(:, 3) + 1 ./ gt(:, 3));
                    skipped = ~overlaps | pred(:, 3) == 0 | gt(:, 3) == 0;
                case 'mspd'
                    limits = 5:5:50;
                    errors = usual_width / data.truth.dataset.width * errors;
                case {'proj', 're'}
                    limits = 5;
                case 'te'
                    limits = te_limit;
                otherwise
                    limits = 0.1;
                    if strcmp(name, 'mssd')
                        limits = twinbench.kit.surface.shares();
                    end
                    errors = errors ./ diameter;
                    skipped = ~(data.errors.te < diameter);
            end
            limits = reshape(limits, 1, 1, []);
            if any(strcmp('far-origin', quirks))
                errors(skipped, :) = Inf;
            end
        end

    end
end
