classdef scoring
    %SCORING From each pair's errors to matches, and from matches to recalls.

    methods (Static)

        function items = score(data, options, quirks, run)
            %SCORE Match afresh at every threshold of every error.
            %   ITEMS.instances is each target's share of the denominator, and ITEMS.parts has its share of
            %   the numerator of each of ITEMS.keys. ITEMS.hits counts matches at each threshold, and
            %   ITEMS.distances has each instance's error for an area.

            area_millimetres = 100;
            single_limits = struct('ad', '0.1d', 'add', '0.1d', 'adi', '0.1d', 'proj', '5px', ...
                                   're', '5deg', 'te', '5cm', 'rete', '5deg5cm');
            target = data.truth.scenes.target;
            by_target = @(values) twinbench.core.groups.sum_by(target, values, numel(data.answered));
            items = struct('data', data, 'rank', data.pairs.pose_rank, 'instances', by_target(1), ...
                           'keys', {{}}, 'parts', [], 'hits', struct(), 'distances', struct());
            if any(strcmp('score-ties', quirks))
                items.rank = data.pairs.file_rank;
            end
            if options.n_top > 0
                items.instances = min(items.instances, options.n_top);
            end
            match = @(errors, limits) twinbench.scorers.bop.matching.match(data.pairs, items.rank, errors, limits, ...
                                                               target);

            for listed = options.errors
                name = listed{1};
                [errors, limits] = twinbench.scorers.bop.matching.judged(data, name, quirks);
                share = sum(match(errors, limits) > 0, 2) / size(errors, 2);
                items.hits.(name) = reshape(sum(share, 1), [], 1);
                items.parts(:, end + 1) = by_target(sum(share, 3) / size(share, 3));
                items.keys{end + 1} = ['ar_', name];
                if isfield(single_limits, name)
                    items.keys{end} = ['recall_', name, '@', single_limits.(name)];
                end
                if any(strcmp(name, {'ad', 'add', 'adi'}))
                    distances = [Inf; data.errors.(name)];
                    distances = distances(1 + match(data.errors.(name), area_millimetres), 1);
                    items.distances.(name) = distances;
                    items.parts(:, end + 1) = by_target(max(1 - distances / area_millimetres, 0));
                    items.keys{end + 1} = ['auc_', name, '@10cm'];
                end
            end
            if all(isfield(items.hits, {'vsd', 'mssd', 'mspd'}))
                items.keys = [{'ar'}, items.keys];
                items.parts = [sum(items.parts(:, 1:3), 2) / 3, items.parts];
            end

            note_pairs(data, options.errors, run);
            if any(isfield(single_limits, options.errors))
                listed = data.truth.objects.listed;
                present = nnz(accumarray(data.truth.object, items.instances));
                run.note('absent-objects-in-mean', listed - present, 'total', listed);
            end
        end

        function [keys, values] = reduce(items, ~, quirks)
            %REDUCE The recalls over all instances, then their means over objects, then each object's.

            truth = items.data.truth;
            total = max(sum(items.instances), 1);
            keys = [items.keys, {'targets', 'time_per_image'}];
            values = [sum(items.parts, 1) / total, sum(items.instances), items.data.time_per_image];
            for stepped = {'mssd', 'mspd'; 'd', 'px'; twinbench.kit.surface.shares(), 5:5:50}
                if isfield(items.hits, stepped{1})
                    name_of = @(limit) sprintf('recall_%s@%.2g%s', stepped{1}, limit, stepped{2});
                    keys = [keys, arrayfun(name_of, stepped{3}, 'UniformOutput', false)]; %#ok<AGROW>
                    values = [values, items.hits.(stepped{1})' / total]; %#ok<AGROW>
                end
            end

            [counts, sums] = twinbench.scorers.bop.scoring.group_sums(items, truth.object);
            present = twinbench.core.groups.where(counts > 0);
            by_object = sums(present, :) ./ counts(present, 1);
            over = repmat(max(numel(present), 1), size(items.keys));
            if any(strcmp('absent-objects-in-mean', quirks))
                over(strncmp(items.keys, 'recall_', 7)) = truth.objects.listed;
            end
            means = sum(by_object, 1) ./ over;
            has_mean = ~strncmp(items.keys, 'ar', 2);
            prefixed = @(prefix, names) cellfun(@(key) [prefix, key], names, 'UniformOutput', false);
            own = arrayfun(@(id) prefixed(sprintf('obj%d/', id), items.keys), ...
                           truth.objects.id(present), 'UniformOutput', false);
            keys = [keys, prefixed('mean/', items.keys(has_mean)), own{:}];
            values = [values, means(has_mean), reshape(by_object', 1, [])];
        end

        function [counts, sums] = group_sums(items, group)
            %GROUP_SUMS The denominator, and each metric's numerator, for each GROUP of targets.

            members = sparse(group, 1:numel(group), 1);
            counts = full(members * items.instances);
            sums = full(members * items.parts);
        end

    end
end

function note_pairs(data, names, run)
    published_te = 5;
    pairs = data.pairs;
    run.note('score-ties', numel(unique(pairs.target(pairs.file_rank ~= pairs.pose_rank))));
    [lost, between] = deal(false(size(data.score)));
    for name = names
        [errors, limits, skipped] = twinbench.scorers.bop.matching.judged(data, name{1}, {});
        could_match = any(all(errors < max(limits, [], 3), 4), 2);
        lost = lost | (could_match & skipped);
        if any(strcmp(name{1}, {'te', 'rete'}))
            between = between | (could_match & data.errors.te >= published_te);
        end
    end
    run.note('far-origin', nnz(lost));
    run.note('te-units', nnz(between));
end
