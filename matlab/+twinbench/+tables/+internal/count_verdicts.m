function counts = count_verdicts(shares, unit_count)
    %COUNT_VERDICTS Each unit's tables by verdict, judged from their overlaps alone.
    %   A true table gets one verdict; only a prediction is spurious. SHARES has true_unit and
    %   true_size for each true table, found_unit and found_size for each predicted one, and left
    %   (true), right (predicted) and shared for pairs. Sizes are areas, glyphs or relations.

    right_iou = 0.9;
    mostly = 0.5;
    most_in_pieces = 1.1; % Pieces that add up to more of a table than this repeat each other.
    noise = 1e-9;

    pairs = twinbench.tables.internal.best_first(shares);
    holds = pairs.shared >= (mostly - noise) * pairs.true_size;
    is_piece = pairs.shared >= (mostly - noise) * pairs.found_size;
    state = struct('verdict', {repmat({'missed'}, numel(shares.true_unit), 1)}, ...
                   'used', false(numel(shares.found_unit), 1), 'is_open', true(size(holds)));

    state = settle(state, pairs, 'right', one_to_one(pairs, pairs.iou >= right_iou));
    holding = holds & state.is_open;
    state = settle(state, pairs, 'merged', holding & total(pairs.right, holding) > 1);
    pieces = is_piece & state.is_open;
    apart = total(pairs.left, pieces .* pairs.shared) <= (most_in_pieces + noise) * pairs.true_size;
    state = settle(state, pairs, 'split', pieces & apart & total(pairs.left, pieces) > 1);
    paired = one_to_one(pairs, (holds | is_piece) & state.is_open);
    larger = pairs.found_size > (1 + noise) * pairs.true_size;
    state = settle(state, pairs, 'loose', paired & larger);
    state = settle(state, pairs, 'tight', paired & ~larger);

    per_unit = @(units) twinbench.internal.sum_by(units, 1, unit_count);
    counts.true_tables = per_unit(shares.true_unit);
    counts.predicted_tables = per_unit(shares.found_unit);
    for name = [{'right'}, twinbench.tables.internal.error_names()]
        counts.(name{1}) = per_unit(shares.true_unit(strcmp(state.verdict, name{1})));
    end
    counts.spurious = per_unit(shares.found_unit(~state.used));
end

function state = settle(state, pairs, verdict, chosen)
    state.verdict(pairs.left(chosen)) = {verdict};
    state.used(pairs.right(chosen)) = true;
    is_missed = strcmp(state.verdict, 'missed');
    state.is_open = is_missed(pairs.left, 1) & ~state.used(pairs.right, 1);
end

function chosen = one_to_one(pairs, chosen)
    chosen(chosen) = twinbench.tables.internal.greedy_match(pairs.left(chosen), ...
                                                            pairs.right(chosen));
end

function sums = total(group, values)
    % For each row, the sum over its group.
    sums = twinbench.internal.sum_by(group, values, max([group; 1]));
    sums = sums(group, 1);
end
