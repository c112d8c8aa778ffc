classdef scoring
    %SCORING Score each pair of tables by the edit distance of their trees.

    methods (Static)

        function scored = score(data, run)
            %SCORE Give each pair 1 - distance / size of the larger table, or 0 if a side has no table.
            [teds, roots] = scores(data, run);
            if ~run.options.structure_only
                twinbench.kit.html_notes.note_padding(data, teds, @(part, quiet) scores(part, quiet), run);
            end
            detail = struct('data', data, 'roots', roots, 'is_whole', false, 'joins_rows', false);
            scored = struct('item', {data.names}, 'score', max(teds, 0), 'parts', struct('teds', teds), ...
                            'detail', detail);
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
    [trees, roots] = twinbench.scorers.teds.trees.make_trees(data, run);
    scored = twinbench.core.groups.where(all(roots > 0, 2));
    pairs = 2 * scored + [-1, 0];
    distance = twinbench.kit.teds_pairs.distances(trees, pairs, ~run.options.structure_only, choice);

    [counts_inline, counts_root] = deal(run.has('inline-tags-counted'), ~run.has('root-not-counted'));
    elements = max(twinbench.kit.table_pairs.by_pair(trees.elements, pairs), [], 2);
    nodes = max(twinbench.kit.table_pairs.by_pair(trees.count, pairs), [], 2);
    is_wrong = distance > 0;
    run.note('inline-tags-counted', is_wrong & elements > nodes);
    run.note('root-not-counted', is_wrong);
    if counts_inline
        run.note('many-inline-tags', is_wrong & elements > 2 * nodes, data.names(scored));
    end
    teds = zeros(size(data.names));
    teds(scored) = twinbench.kit.teds_pairs.scores(trees, pairs, distance, counts_inline, counts_root);
end
