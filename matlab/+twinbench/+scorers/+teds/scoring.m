classdef scoring
    %SCORING Score each pair of tables by the edit distance of their trees.

    methods (Static)

        function scored = score(data, run)
            %SCORE Give each pair 1 - distance / size of the larger table, or 0 if a side has no table.
            [teds, roots] = scores(data, run);
            if ~run.options.structure_only
                twinbench.kit.html_notes.note_padding(data, teds, @(part, quiet) scores(part, quiet), run);
            end
            scored = struct('item', {data.names}, 'score', max(teds, 0), 'parts', struct('teds', teds), ...
                            'detail', struct('data', data, 'roots', roots, 'is_whole', false));
        end

        function metrics = reduce(sums, ~)
            %REDUCE The mean over the true tables, and their number.
            metrics = twinbench.kit.html_scores.means(sums, {'teds'});
        end

        function metrics = more_metrics(scored, ~)
            %MORE_METRICS Each table's own score.
            metrics = twinbench.kit.html_scores.by_name(scored, {'teds'});
        end

        function check(data, run)
            %CHECK Build the trees, which notes what the protocols read differently and applies the limits.
            twinbench.scorers.teds.trees.make_trees(data, run);
        end

    end
end

function [teds, roots] = scores(data, run)
    % Each pair's TEDS, and the tables that were compared.
    choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                         'threads', run.options.threads});
    trees = twinbench.scorers.teds.trees.make_trees(data, run);
    distance = distances(trees, choice);

    elements = max(data.markup.sizes(trees.roots), [], 2);
    nodes = max(trees.count, [], 2);
    is_scored = all(trees.roots > 0, 2);
    is_wrong = is_scored & distance > 0;
    run.note('inline-tags-counted', is_wrong & elements > nodes);
    run.note('root-not-counted', is_wrong);
    table_size = nodes;
    if run.has('inline-tags-counted')
        table_size = elements;
    end
    run.note('many-inline-tags', is_wrong & table_size > 2 * nodes, data.names);
    if run.has('root-not-counted')
        table_size = table_size - 1;
    end
    teds = 1 - distance ./ max(table_size, 1);
    teds(~is_scored) = 0;
    roots = trees.roots;
end

function distance = distances(trees, choice)
    % Changing a cell into one of the same spans costs the share of their tokens that differ.
    blocks = twinbench.kit.html_tables.blocks_of(trees.count);
    distance = zeros(size(blocks, 1), 1);
    advance = twinbench.core.progress.start('Comparing tables', numel(distance));
    for batch = twinbench.kit.html_tables.pair_batches(prod(trees.count, 2))
        own = blocks(batch{1}, :);
        costs = twinbench.kernels.edits.compare_sequences(trees.tokens, trees.token_start, ...
                                                          trees.token_count, own, 'levenshtein', choice);
        distance(batch{1}) = twinbench.kernels.edits.tree_distances(trees.size, trees.label, own, ...
                                                                    costs, choice);
        advance(numel(batch{1}));
    end
end
