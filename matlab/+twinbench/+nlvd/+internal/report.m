function tables = report(items, options, quirks)
    %REPORT The builders of the tables that explain NLVD's scores.

    % The threshold nearest to 0.5; the first of two that are as near.
    thresholds = options.ap_thresholds;
    [~, column] = min(round(abs(thresholds - 0.5) * 1e9));
    found = items.detections;
    matches = @() twinbench.nlvd.internal.Matches(items, options.level, thresholds(column), quirks);

    own.units = @() struct('unit', {strsplit(strtrim(sprintf('%d ', items.truth.images)))'}, ...
                           'counted', ismember(items.truth.images, items.detections.entry_image));
    own.items = @() item_table(matches(), items, column, quirks);
    own.curves = @() curve_table(found, thresholds, quirks);
    own.errors = @() twinbench.nlvd.internal.error_table(matches(), found, options, quirks);
    own.by_frequency = @() frequency_table(phrase_columns(found, column, quirks));
    own.by_phrase = @() phrase_table(items, phrase_columns(found, column, quirks));
    own.worst = @() twinbench.nlvd.internal.draw_worst(matches(), 'worst');
    own.shapes = @() twinbench.nlvd.internal.draw_worst(matches(), 'shapes');
    scores = twinbench.nlvd.internal.score_tables(items, options, quirks);
    resampling = twinbench.nlvd.internal.resampling_tables(items, quirks);
    tables = twinbench.core.values.with_fields(scores, own, resampling);
end

function content = item_table(matches, items, column, quirks)
    entries = matches.entries;
    found = items.detections;
    count = @(entry) twinbench.core.groups.sum_by(entry, 1, numel(entries.text));
    pairs = entries.box_rank(entries.pair_box, 1) == 1;
    own.score = accumarray([entries.copy_entry(entries.pair_copy(pairs), 1); 1], ...
                           [entries.pair_iou(pairs, 1); 0], size(entries.text), @max);
    own.positives = count(entries.copy_entry(matches.alive));
    own.correct = count(entries.box_entry(matches.correct));
    own.wrong = count(entries.box_entry(~matches.correct));
    is_tied = found.overall.equal > 1 & ismember('tied-scores', quirks);
    [~, ~, order] = twinbench.nlvd.internal.by_phrase(entries.text);
    own.ties_broken = count(order(found.hit_entry(is_tied & found.hit_correct(:, column))));

    positive = twinbench.core.groups.where(entries.truth_count > 0);
    own = twinbench.core.groups.take(own, positive);
    if ~isempty(items.localizations)
        own.score = items.localizations.top_iou;
    end
    names = twinbench.nlvd.internal.query_names(items.truth, entries, positive);
    content = twinbench.core.values.with_fields(struct('item', {names}), own);
end

function content = curve_table(found, thresholds, quirks)
    steps = 200;
    taken = twinbench.nlvd.internal.boxes_taken(found.overall, quirks);
    content = struct('curve', {cell(0, 1)}, 'x', zeros(0, 1), 'y', zeros(0, 1));
    for k = 1:numel(thresholds)
        hits = found.hit_correct(:, k);
        envelope = flipud(cummax(flipud([0; (1:nnz(hits))' ./ sort(taken(hits, 1))])));
        points = unique(floor((0:steps)' * nnz(hits) / steps));
        name = ['IoU > ', twinbench.core.options.value_text(thresholds(k))];
        content.curve = [content.curve; repmat({name}, size(points))];
        content.x = [content.x; points / sum(found.phrase_positives)];
        content.y = [content.y; envelope(points + 1, 1)];
    end
end

function content = phrase_columns(found, column, quirks)
    count = @(entry) twinbench.core.groups.sum_by(found.entry_phrase(entry), 1, ...
                                                  numel(found.phrase_text));
    [~, ~, ap] = twinbench.nlvd.internal.average_precisions(found, quirks);
    content = struct('positive_queries', count(found.entry_positives > 0), ...
                     'positives', found.phrase_positives, ...
                     'correct', count(found.hit_entry(found.hit_correct(:, column))), ...
                     'ap', ap(:, column));
end

function content = frequency_table(phrases)
    names = {'none'; '1 (rare)'; '2 to 4'; '5 to 19'; '20 or more (frequent)'};
    band = twinbench.core.groups.count_up_to([0; 1; 2; 5; 20], phrases.positive_queries);
    total = @(values) twinbench.core.groups.sum_by(band, values, numel(names));
    content = struct('positive_queries', {names}, 'phrases', total(1), ...
                     'positives', total(phrases.positives), ...
                     'recall', total(phrases.correct) ./ max(total(phrases.positives), 1), ...
                     'mAP', total(phrases.ap) ./ total(1));
    content = twinbench.core.groups.take(content, content.phrases > 0);
end

function content = phrase_table(items, phrases)
    texts = items.detections.phrase_text;
    [~, order] = sortrows([-phrases.positive_queries, texts]);
    names = struct('phrase', {twinbench.nlvd.internal.phrases_of(items.truth, texts)}, ...
                   'text_id', texts);
    content = twinbench.core.groups.take(twinbench.core.values.with_fields(names, phrases), order);
end
