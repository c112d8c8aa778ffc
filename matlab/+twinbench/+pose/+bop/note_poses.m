function note_poses(found, object_ids, run)
    %NOTE_POSES Note what needs no ground truth. OBJECT_IDS are the data set's, if known.

    rigid_slack = 0.05;
    note = @(code, marked) twinbench.pose.bop.note_rows(run, code, found.ids, marked);
    run.note('no-estimates', isempty(found.score));
    note('nan-pose', ~found.is_finite);
    [a, b, c] = deal(found.pose(:, 1:3), found.pose(:, 5:7), found.pose(:, 9:11));
    products = sum(cat(3, a, b, c, a, a, b) .* cat(3, a, b, c, b, c, c), 2);
    skewed = any(abs(reshape(products, [], 6) - [1, 1, 1, 0, 0, 0]) > rigid_slack, 2);
    mirrors = sum((a(:, [2 3 1]) .* b(:, [3 1 2]) - a(:, [3 1 2]) .* b(:, [2 3 1])) .* c, 2) < 0;
    note('non-rigid', found.is_finite & (skewed | mirrors));
    if ~isempty(object_ids)
        note('unknown-objects', ~ismember(found.ids(:, 3), object_ids));
    end
end
