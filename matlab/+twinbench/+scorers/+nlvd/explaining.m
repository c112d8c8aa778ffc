classdef explaining
    %EXPLAINING The tables that explain NLVD's scores. Each is built when it is asked for.

    methods (Static)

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
            own.errors = @() twinbench.scorers.nlvd.breakdown.error_table(matches(), found, options, quirks);
            own.by_frequency = @() frequency_table(phrase_columns(found, column, quirks));
            own.by_phrase = @() phrase_table(items, phrase_columns(found, column, quirks));
            own.worst = @() draw_worst(matches(), 'worst');
            own.shapes = @() draw_worst(matches(), 'shapes');
            scores = score_tables(items, options, quirks);
            resampling = twinbench.scorers.nlvd.resampling.tables(items, quirks);
            tables = twinbench.core.values.with_fields(scores, own, resampling);
        end

    end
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
    [~, ~, order] = twinbench.scorers.nlvd.detection.by_phrase(entries.text);
    own.ties_broken = count(order(found.hit_entry(is_tied & found.hit_correct(:, column))));

    positive = twinbench.core.groups.where(entries.truth_count > 0);
    own = twinbench.core.groups.take(own, positive);
    if ~isempty(items.localizations)
        own.score = items.localizations.top_iou;
    end
    names = twinbench.scorers.nlvd.entries.query_names(items.truth, entries, positive);
    content = twinbench.core.values.with_fields(struct('item', {names}), own);
end

function content = curve_table(found, thresholds, quirks)
    steps = 200;
    taken = twinbench.scorers.nlvd.detection.boxes_taken(found.overall, quirks);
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
    [~, ~, ap] = twinbench.scorers.nlvd.detection.average_precisions(found, quirks);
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
    names = struct('phrase', {twinbench.scorers.nlvd.truth.phrases_of(items.truth, texts)}, ...
                   'text_id', texts);
    content = twinbench.core.groups.take(twinbench.core.values.with_fields(names, phrases), order);
end

function tables = score_tables(items, options, quirks)
    % The builders of the curves, the phrases' APs and the queries' top overlaps.

    tables.precision_recall = @() score_tables_curve_table(items.detections, options.ap_thresholds, quirks);
    tables.phrases = @() score_tables_phrase_table(items.detections, options.ap_thresholds, quirks);
    found = items.localizations;
    if ~isempty(found)
        tables.queries = @() struct('image_id', found.image, 'text_id', found.text, ...
                                    'top_iou', found.top_iou);
    end
end

function content = score_tables_curve_table(detections, thresholds, quirks)
    [~, box] = twinbench.core.groups.expand(detections.entry_score_start, detections.entry_box_count);
    scores = sort(detections.results.scores(box, 1), 1, 'descend');
    points = twinbench.core.groups.where(flipud(twinbench.core.groups.opens_run(flipud(scores))) | ...
                                         ismember('tied-scores', quirks));
    [precision, recall] = deal(zeros(numel(scores), numel(thresholds)));
    for k = 1:numel(thresholds)
        [precision(:, k), recall(:, k)] = twinbench.scorers.nlvd.detection.curve(detections, k);
    end
    content.threshold = reshape(repmat(thresholds, numel(points), 1), [], 1);
    content.score = repmat(scores(points, 1), numel(thresholds), 1);
    content.precision = reshape(precision(points, :), [], 1);
    content.recall = reshape(recall(points, :), [], 1);
end

function content = score_tables_phrase_table(detections, thresholds, quirks)
    [texts, order] = sort(detections.phrase_text);
    [~, ~, phrase_ap] = twinbench.scorers.nlvd.detection.average_precisions(detections, quirks);
    content.threshold = reshape(repmat(thresholds, numel(order), 1), [], 1);
    content.text_id = repmat(texts, numel(thresholds), 1);
    content.positives = repmat(detections.phrase_positives(order), numel(thresholds), 1);
    content.ap = reshape(phrase_ap(order, :), [], 1);
end

function content = draw_worst(matches, name)
    % The table 'worst' or 'shapes': the wrong first boxes with the highest scores.

    entries = matches.entries;
    [boxes, scores] = worst_boxes(matches);
    entry = entries.box_entry(boxes, 1);
    names = twinbench.scorers.nlvd.entries.query_names(matches.truth, entries, entry);
    cause = matches.causes(boxes);
    none = cell(0, 1);
    worst = struct('item', {names}, 'caption', {names}, 'picture', {names}, ...
                   'width', zeros(size(names)), 'height', zeros(size(names)));
    shapes = struct('item', {none}, 'shape', zeros(0, 1), 'role', {none}, 'kind', {none}, ...
                    'x', zeros(0, 1), 'y', zeros(0, 1));
    for k = 1:numel(boxes)
        % The true boxes and then the first box, by their pixels' outer edges.
        true_boxes = matches.truth.boxes(entries.copy_truth(entries.copy_entry == entry(k)), :);
        outlines = [true_boxes; matches.corners(boxes(k))] - [1, 1, 0, 0];
        x = reshape(outlines(:, [2, 4, 4, 2])', [], 1);
        y = reshape(outlines(:, [1, 1, 3, 3])', [], 1);
        shapes.item = [shapes.item; repmat(names(k), size(x))];
        shapes.role = [shapes.role; repmat({'truth'}, numel(x) - 4, 1); ...
                       repmat({'prediction'}, 4, 1)];
        shapes.x = [shapes.x; x];
        shapes.y = [shapes.y; y];
        if strcmp(name, 'worst')
            worst.caption{k} = sprintf('The first box has score %.3g and IoU %.2f: %s.', ...
                                       scores(k), matches.iou(boxes(k)), ...
                                       matches.error_names{cause(k)});
            [worst.picture{k}, worst.width(k), worst.height(k)] = ...
                frame_of(matches.truth, entries.image_index(entry(k)), x, y);
        end
    end
    shapes.shape = ceil((1:numel(shapes.x))' / 4);
    shapes.kind = repmat({'polygon'}, size(shapes.x));
    both = struct('worst', worst, 'shapes', shapes);
    content = both.(name);
end

function [boxes, scores] = worst_boxes(matches)
    most_drawn = 12;
    entries = matches.entries;
    is_read = entries.line(entries.box_entry, 1) > 0;
    boxes = twinbench.core.groups.where(entries.box_rank == 1 & ~matches.correct & is_read);
    entry = entries.box_entry(boxes, 1);
    scores = matches.results.scores(entries.score_start(entry, 1) + ...
                                    entries.box_position(boxes, 1) - 1, 1);
    [~, order] = sort(-scores);
    query = (entries.image_index(entry, 1) - 1) * twinbench.scorers.nlvd.ids.id_limit() + ...
        entries.text(entry, 1);
    order = order(find(twinbench.core.groups.is_first(query(order)), most_drawn), 1);
    boxes = boxes(order, 1);
    scores = scores(order, 1);
end

function [picture, frame_width, frame_height] = frame_of(truth, image_index, x, y)
    % Without a picture, the far margins mirror the near ones.
    side = @(values) max(max(values) + max(min(values), 0), 1);
    [picture, frame_width, frame_height] = deal('', side(x), side(y));
    if ~isempty(truth.picture_folder)
        path = fullfile(truth.picture_folder, sprintf('%d.jpg', truth.images(image_index)));
        try
            pixels = twinbench.formats.images.read_image(path);
        catch
            return
        end
        [picture, frame_width, frame_height] = deal(path, size(pixels, 2), size(pixels, 1));
    end
end
