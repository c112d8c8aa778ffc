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
    match = @(errors, limits) twinbench.pose.bop.match(data.pairs, items.rank, errors, limits, ...
                                                       target);

    for listed = options.errors
        name = listed{1};
        [errors, limits] = twinbench.pose.bop.judged(data, name, quirks);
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

function note_pairs(data, names, run)
    published_te = 5;
    pairs = data.pairs;
    run.note('score-ties', numel(unique(pairs.target(pairs.file_rank ~= pairs.pose_rank))));
    [lost, between] = deal(false(size(data.score)));
    for name = names
        [errors, limits, skipped] = twinbench.pose.bop.judged(data, name{1}, {});
        could_match = any(all(errors < max(limits, [], 3), 4), 2);
        lost = lost | (could_match & skipped);
        if any(strcmp(name{1}, {'te', 'rete'}))
            between = between | (could_match & data.errors.te >= published_te);
        end
    end
    run.note('far-origin', nnz(lost));
    run.note('te-units', nnz(between));
end
