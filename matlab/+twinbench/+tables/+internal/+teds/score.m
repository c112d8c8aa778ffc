function items = score(pairs, options, quirks, run)
    %SCORE Each pair's TEDS.

    choice = twinbench.kernels.backends.choose('edits', {'backend', options.backend, ...
                                                         'threads', options.threads});
    trees = twinbench.tables.internal.teds.make_trees(pairs, options, quirks, run);
    blocks = twinbench.kit.html_tables.blocks_of(trees.count);
    distance = zeros(1, numel(pairs.names));
    for part = twinbench.kit.html_tables.batches(prod(trees.count, 1))
        own = blocks(part{1}, :);
        costs = twinbench.kernels.edits.compare_sequences(trees.tokens, trees.token_start, ...
                                                          trees.token_count, own, 'levenshtein', choice);
        distance(part{1}) = twinbench.kernels.edits.tree_distances(trees.size, trees.label, own, ...
                                                                   costs, choice);
    end

    elements = max(pairs.markup.sizes(trees.roots), [], 1);
    counted = max(trees.count, [], 1);
    is_scored = all(trees.roots > 0, 1);
    is_wrong = is_scored & distance > 0;
    pairs.note(run, 'inline-tags-counted', is_wrong & elements > counted);
    pairs.note(run, 'root-not-counted', is_wrong);
    if ismember('inline-tags-counted', quirks)
        counted = elements;
    end
    teds = 1 - distance ./ max(counted - ismember('root-not-counted', quirks), 1);
    teds(~is_scored) = 0;
    items = struct('pairs', pairs, 'roots', trees.roots, 'values', struct('teds', teds(:)), ...
                   'listed', {{'teds'}}, 'reads_text', ~options.structure_only);
end
