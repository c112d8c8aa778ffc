classdef matching
    %MATCHING Match the tables of each page one to one, and score the pairs.

    methods (Static)

        function matches = match_trees(found, run)
            %MATCH_TREES Match by TEDS, or by the tables' texts as they are written.
            %   MATCHES has the chosen rows among the candidates' pairs, their teds and teds_s, and for
            %   each page is_tied: the published tool may choose another matching.
            is_tied = false(size(found.unread));
            if run.has('matched-on-markup')
                [chosen, is_tied] = match_texts(found, choice_of(run));
                teds = teds_of(found, true, run, chosen);
            else
                % Each node by which one tree is larger takes an edit.
                fewest_edits = abs(of_pairs(found.trees.count, found.pairs) * [1; -1]);
                bounds = scaled(found, (1:numel(fewest_edits))', fewest_edits, run);
                [chosen, weights] = twinbench.kit.assignment.assign_groups(found.counts, bounds, ...
                                                                           @(own) teds_of(found, true, ...
                                                                                          run, own));
                teds = weights(chosen, 1);
            end
            teds_s = teds;
            teds_s(teds < 1) = teds_of(found, false, run, chosen(teds < 1, 1));
            matches = struct('rows', chosen, 'teds', teds, 'teds_s', teds_s, 'is_tied', is_tied);
        end

        function [chosen, sums, is_exact] = match_grids(found, measure, run)
            %MATCH_GRIDS Match by GriTS's sum. Give the pairs' rows and sums, and mark the exact pairs.
            [truth, pred] = deal(found.cells.shape(found.pairs(:, 1), :), ...
                                 found.cells.shape(found.pairs(:, 2), :));
            slots = max(prod(truth, 2), prod(pred, 2));
            % Each slot in the rows and columns that both grids have adds at most 1.
            bounds = with_bonus(prod(min(truth, pred), 2) .* ~found.is_past, slots);
            weigh = @(own) with_bonus(grid_sums(found, measure, run, own), slots(own, 1));
            [chosen, weights] = twinbench.kit.assignment.assign_groups(found.counts, bounds, weigh);
            [weights, slots] = deal(weights(chosen, 1), slots(chosen, 1));
            [sums, is_exact] = deal(min(weights, slots), weights > slots);
        end

        function shares = edit_shares(found, chosen, run)
            %EDIT_SHARES Each page's edit distance of the cleaned texts, as a share of their length.
            [codes, lengths] = twinbench.formats.characters.code_points(found.cleaned);
            [true_count, pairs] = deal(sum(found.counts(:, 1)), found.pairs(chosen, :));
            [longer, share] = deal(lengths(1:true_count, 1), ones(true_count, 1));
            longer(pairs(:, 1)) = max(of_pairs(lengths, pairs), [], 2);
            pairs = pairs(~found.is_past(chosen), :);
            share(pairs(:, 1)) = text_distances(codes, lengths, pairs, choice_of(run));
            by_page = @(values) twinbench.core.groups.sum_by(found.page(1:true_count), values, ...
                                                             numel(found.unread));
            shares = by_page(share .* longer) ./ max(by_page(longer), 1);
        end

    end
end

function [chosen, is_tied] = match_texts(found, choice)
    % The chosen pairs. IS_TIED marks the pages where a matching of other texts ties.
    [codes, counts] = twinbench.formats.characters.code_points(found.written);
    distances = @(own) text_distances(codes, counts, found.pairs(own, :), choice);
    lengths = of_pairs(counts, found.pairs);
    bounds = 1 - abs(lengths * [1; -1]) ./ max(max(lengths, [], 2), 1);
    % A page's only pair is chosen whatever its weight.
    page = found.page(found.pairs(:, 1), 1);
    is_known = prod(found.counts(page, :), 2) == 1;
    weigh = @(own) text_weights(bounds, is_known, distances, own);
    [chosen, weights] = twinbench.kit.assignment.assign_groups(found.counts, bounds, weigh);
    is_known = is_known | weights < bounds;
    is_known(chosen) = true;

    % With a slight penalty on the chosen texts, a matching that ties wins.
    [~, ~, number] = unique(found.written);
    key = of_pairs(number, found.pairs) * [2^32; 1];
    penalty = 10 * twinbench.kit.items.noise() * ismember(key, key(chosen));
    weigh = @(own) text_weights(weights, is_known, distances, own) - penalty(own, 1);
    rival = twinbench.kit.assignment.assign_groups(found.counts, weights - penalty, weigh);
    is_tied = twinbench.core.groups.sum_by(page(rival), penalty(rival) == 0, numel(found.unread)) > 0;
end

function values = text_weights(weights, is_known, distances, own)
    values = weights(own, 1);
    values(~is_known(own)) = 1 - distances(own(~is_known(own), 1));
end

function distances = text_distances(codes, counts, pairs, choice)
    % The pairs' Levenshtein distances over the longer lengths.
    blocks = ones(size(pairs, 1), 4);
    blocks(:, [1, 3]) = pairs;
    starts = twinbench.core.groups.starts_of(counts);
    distances = twinbench.kernels.edits.compare_sequences(codes, starts, counts, blocks, 'levenshtein', ...
                                                          choice);
end

function sums = grid_sums(found, measure, run, own)
    [sums, is_within] = deal(zeros(size(own)), ~found.is_past(own));
    measured = twinbench.kit.grits_pairs.sums(found.cells, found.pairs(own(is_within), :), {measure}, ...
                                              choice_of(run));
    sums(is_within) = measured.(measure);
end

function weights = with_bonus(sums, slots)
    exact_bonus = 1e-6;
    weights = sums + exact_bonus * (sums > slots - twinbench.kit.items.noise());
end

function teds = teds_of(found, reads_text, run, own)
    [distance, is_within] = deal(zeros(size(own)), ~found.is_past(own));
    pairs = found.pairs(own(is_within), :);
    distance(is_within) = twinbench.kit.teds_pairs.distances(found.trees, pairs, reads_text, choice_of(run));
    teds = scaled(found, own, distance, run);
end

function teds = scaled(found, own, distance, run)
    % Turn distances into TEDS. A pair that the published tool fails on scores 0.
    [pairs, counts_root] = deal(found.pairs(own, :), ~run.has('root-not-counted'));
    teds = twinbench.kit.teds_pairs.scores(found.trees, pairs, distance, run.has('inline-tags-counted'), ...
                                           counts_root);
    is_bare = max(of_pairs(found.trees.elements, pairs), [], 2) == 1;
    teds(found.is_past(own, 1) | any(of_pairs(found.has_odd_span, pairs), 2) | is_bare) = 0;
    if counts_root
        teds = max(teds, 0);
    end
end

function values = of_pairs(column, pairs)
    values = twinbench.kit.table_pairs.by_pair(column, pairs);
end

function choice = choice_of(run)
    choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                         'threads', run.options.threads});
end
