classdef matching
    %MATCHING Compare errors with their thresholds, and match estimates to instances.

    methods (Static)

        function limits = thresholds(name, te_in_mm)
            %THRESHOLDS An error's thresholds, as thresholds by criteria. Only rete has two criteria.
            %   With TE_IN_MM, the threshold of 5 cm is taken as 5 mm.
            [degrees, millimetres] = deal(5, 50);
            if te_in_mm
                millimetres = 5;
            end
            switch name
                case {'vsd', 'mssd'}
                    limits = twinbench.kit.surface.shares()';
                case 'mspd'
                    limits = (5:5:50)';
                case 'mssd_mm'
                    limits = (2:2:20)';
                case 'proj'
                    limits = 5;
                case 're'
                    limits = degrees;
                case 'te'
                    limits = millimetres;
                case 'rete'
                    limits = [degrees, millimetres];
                otherwise % ad, add and adi
                    limits = 0.1;
            end
        end

        function errors = scaled_errors(measured, name)
            %SCALED_ERRORS An error in the unit of its thresholds, as pairs by taus by criteria.
            %   Only VSD has more than one tau.
            usual_width = 640;
            if strcmp(name, 'rete')
                errors = cat(3, measured.errors.re, measured.errors.te);
                return
            end
            errors = measured.errors.(strrep(name, '_mm', ''));
            if strcmp(name, 'mspd')
                errors = usual_width / measured.truth.dataset.width * errors;
            elseif is_in_diameters(name)
                errors = errors ./ diameters(measured);
            end
        end

        function errors = compared_errors(measured, name, run)
            %COMPARED_ERRORS SCALED_ERRORS as the protocol sees them: the toolkit measures no far pair.
            errors = twinbench.scorers.bop.matching.scaled_errors(measured, name);
            if run.has('far-origin')
                errors(twinbench.scorers.bop.matching.has_far_origin(measured, name), :, :) = Inf;
            end
        end

        function is_far = has_far_origin(measured, name)
            %HAS_FAR_ORIGIN Mark the pairs that the toolkit takes to be far apart, by their origins alone.
            pairs = measured.pairs;
            if is_in_diameters(name) || strcmp(name, 'mssd_mm')
                is_far = ~(measured.errors.te < diameters(measured));
            elseif ~strcmp(name, 'vsd')
                is_far = false(size(pairs.target));
            else
                % The spheres about the two origins must overlap in the image.
                [pred, truth] = deal(pairs.pred(:, 4:4:12), pairs.truth(:, 4:4:12));
                apart = sqrt(sum((pred(:, 1:2) ./ pred(:, 3) - truth(:, 1:2) ./ truth(:, 3)).^2, 2));
                overlaps = apart < diameters(measured) / 2 .* (1 ./ pred(:, 3) + 1 ./ truth(:, 3));
                is_far = ~overlaps | pred(:, 3) == 0 | truth(:, 3) == 0;
            end
        end

        function is_lost = lost_as_far(measured, names)
            %LOST_AS_FAR Mark the pairs that would pass a threshold of these errors, but for far origins.
            is_lost = false(size(measured.pairs.target));
            for name = names
                errors = twinbench.scorers.bop.matching.scaled_errors(measured, name{1});
                limits = twinbench.scorers.bop.matching.thresholds(name{1}, false);
                is_far = twinbench.scorers.bop.matching.has_far_origin(measured, name{1});
                is_lost = is_lost | (is_far & twinbench.scorers.bop.matching.could_match(errors, limits));
            end
        end

        function passes = could_match(errors, limits)
            %COULD_MATCH Mark the pairs that pass the widest of the thresholds LIMITS, at any tau.
            passes = any(all(errors < reshape(max(limits, [], 1), 1, 1, []), 3), 2);
        end

        function matched = match(measured, ranks, errors, limits)
            %MATCH The pair that each instance is matched in, or 0, as instances by taus by thresholds.
            %   ERRORS and LIMITS are shaped as by SCALED_ERRORS and THRESHOLDS. At each tau and threshold, a
            %   target's estimates choose in order of RANKS. Each starts with the threshold as its best
            %   error, goes through the free instances in file order, and takes the last that was below its
            %   best so far on every criterion. matches in tests/naive/bop.py does that for one target.
            %   Here the loops run over ranks and places within a target, for all targets at once.
            [pairs, instance_target] = deal(measured.pairs, measured.truth.scenes.target);
            shape = [size(errors, 2), size(limits, 1)];
            matched = zeros([numel(instance_target), shape]);
            place = twinbench.core.groups.place_in_run(instance_target);
            place = place(pairs.instance, 1);
            is_candidate = ranks > 0 & twinbench.scorers.bop.matching.could_match(errors, limits);
            listed = twinbench.core.groups.where(is_candidate);
            [~, order] = sortrows([ranks(listed, 1), place(listed, 1)]);
            listed = listed(order, 1);
            % From here the dimensions are pairs or targets, taus, thresholds and criteria.
            [errors, limits] = deal(permute(errors, [1, 2, 4, 3]), permute(limits, [3, 4, 1, 2]));
            for same_rank = twinbench.core.groups.runs_of(ranks(listed, 1))
                ranked = listed(same_rank{1});
                [targets, ~, owner] = unique(pairs.target(ranked));
                best = repmat(limits, numel(targets), shape(1));
                chosen = zeros([numel(targets), shape]);
                for part = twinbench.core.groups.runs_of(place(ranked))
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

    end
end

function answer = is_in_diameters(name)
    answer = any(strcmp(name, {'mssd', 'ad', 'add', 'adi'}));
end

function values = diameters(measured)
    values = measured.truth.objects.diameter(measured.truth.object(measured.pairs.target, 1), 1);
end
