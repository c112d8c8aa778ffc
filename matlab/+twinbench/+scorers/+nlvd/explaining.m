classdef explaining
    %EXPLAINING The tables behind NLVD's scores, and resampling by image.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables that replace or join the default ones.
            [detail, thresholds] = deal(scored.detail, run.options.ap_thresholds);
            [detections, localizations] = deal(detail.detections, detail.localizations);
            % The threshold nearest to 0.5; the first of two that are as near.
            [~, column] = min(round(abs(thresholds - 0.5) * 1e9));
            matches = once(@() twinbench.scorers.nlvd.breakdown.matches_at(detail, column, run));
            faults = once(@() twinbench.scorers.nlvd.breakdown.faults_of(matches(), run));
            ranked = once(@() twinbench.scorers.nlvd.mending.rankings(matches(), faults(), run));

            tables.precision_recall = @() precision_recall_table(detections, run);
            tables.phrases = @() phrase_table(detections, run);
            if ~isempty(localizations)
                tables.queries = @() query_table(localizations);
            end
            tables.units = @() unit_table(detail);
            tables.items = @() item_table(scored, matches(), column, run);
            tables.curves = @() curve_table(detections, run);
            tables.errors = @() twinbench.scorers.nlvd.causes.error_table(matches(), faults(), ranked(), run);
            tables.by_frequency = @() by_frequency_table(phrase_columns(detections, column, run));
            tables.by_phrase = @() by_phrase_table(detail, phrase_columns(detections, column, run));
            draw = @(row, cause) twinbench.scorers.nlvd.drawing.draw(matches(), row, cause);
            found = @() losses(matches(), faults, ranked, localizations, run);
            caused = twinbench.kit.causes.tables(found, draw);
            tables = twinbench.core.values.with_fields(tables, caused);
            for_resampling = twinbench.scorers.nlvd.resampling.tables(detail, run);
            tables = twinbench.core.values.with_fields(tables, for_resampling);
        end

        function score = resampler(table, keys, run)
            %RESAMPLER The function from the weights of images to these metrics.
            score = twinbench.scorers.nlvd.resampling.weighted_metrics(table, keys, run);
        end

    end
end

function value = once(build)
    kept = twinbench.core.Lazy(build);
    value = @() kept.value();
end

function found = losses(matches, faults, ranked, localizations, run)
    if twinbench.scorers.nlvd.causes.leads_with_accuracy(run)
        found = twinbench.scorers.nlvd.causes.accuracy_losses(matches, localizations, run);
    else
        both = ranked();
        found = twinbench.scorers.nlvd.causes.detection_losses(matches, faults(), both(1));
    end
end

function content = precision_recall_table(detections, run)
    thresholds = run.options.ap_thresholds;
    [~, box] = twinbench.core.groups.expand(detections.entry_score_start, detections.entry_box_count);
    scores = sort(detections.results.scores(box, 1), 1, 'descend');
    points = twinbench.core.groups.where(flipud(twinbench.core.groups.opens_run(flipud(scores))) | ...
                                         run.has('tied-scores'));
    [precision, recall] = deal(zeros(numel(scores), numel(thresholds)));
    for k = 1:numel(thresholds)
        [precision(:, k), recall(:, k)] = twinbench.scorers.nlvd.detection.curve(detections, k);
    end
    content.threshold = reshape(repmat(thresholds, numel(points), 1), [], 1);
    content.score = repmat(scores(points, 1), numel(thresholds), 1);
    content.precision = reshape(precision(points, :), [], 1);
    content.recall = reshape(recall(points, :), [], 1);
end

function content = phrase_table(detections, run)
    thresholds = run.options.ap_thresholds;
    [texts, order] = sort(detections.phrase_text);
    ap = twinbench.scorers.nlvd.detection.phrase_ap(detections, run);
    content.threshold = reshape(repmat(thresholds, numel(order), 1), [], 1);
    content.text_id = repmat(texts, numel(thresholds), 1);
    content.positives = repmat(detections.phrase_positives(order), numel(thresholds), 1);
    content.ap = reshape(ap(order, :), [], 1);
end

function content = query_table(localizations)
    content = struct('image_id', localizations.image, 'text_id', localizations.text, ...
                     'top_iou', localizations.top_iou);
end

function content = unit_table(detail)
    images = detail.truth.images;
    content = struct('unit', {strsplit(strtrim(sprintf('%d ', images)))'}, ...
                     'counted', ismember(images, detail.detections.entry_image));
end

function content = item_table(scored, matches, column, run)
    detections = matches.detections;
    count = @(entry) twinbench.core.groups.sum_by(entry, 1, numel(matches.text));
    is_tied = detections.overall.equal > 1 & run.has('tied-scores');
    tied = detections.hit_entry(is_tied & detections.hit_correct(:, column));
    ties = twinbench.core.groups.sum_by(tied, 1, numel(detections.entry_phrase));
    content = struct('item', {scored.item()}, 'score', scored.score);
    content.positives = count(matches.copy_entry(matches.alive));
    content.correct = count(matches.box_entry(matches.correct));
    content.wrong = matches.box_count - content.correct;
    content.ties_broken = ties(matches.listed, 1);
end

function content = curve_table(detections, run)
    thresholds = run.options.ap_thresholds;
    steps = 200;
    taken = twinbench.scorers.nlvd.detection.boxes_taken(detections.overall, run);
    content = struct('curve', {cell(0, 1)}, 'x', zeros(0, 1), 'y', zeros(0, 1));
    for k = 1:numel(thresholds)
        hits = detections.hit_correct(:, k);
        raised = twinbench.kit.rates.envelope([0, (1:nnz(hits)) ./ sort(taken(hits, 1))'])';
        points = unique(floor((0:steps)' * nnz(hits) / steps));
        name = ['IoU > ', twinbench.core.options.value_text(thresholds(k))];
        content.curve = [content.curve; repmat({name}, size(points))];
        content.x = [content.x; points / sum(detections.phrase_positives)];
        content.y = [content.y; raised(points + 1, 1)];
    end
end

function content = phrase_columns(detections, column, run)
    count = @(entry) twinbench.core.groups.sum_by(detections.entry_phrase(entry), 1, ...
                                                  numel(detections.phrase_text));
    ap = twinbench.scorers.nlvd.detection.phrase_ap(detections, run);
    content = struct('positive_queries', count(detections.entry_positives > 0), ...
                     'positives', detections.phrase_positives, ...
                     'correct', count(detections.hit_entry(detections.hit_correct(:, column))), ...
                     'ap', ap(:, column));
end

function content = by_frequency_table(phrases)
    names = {'none'; '1 (rare)'; '2 to 4'; '5 to 19'; '20 or more (frequent)'};
    band = twinbench.core.groups.count_up_to([0; 1; 2; 5; 20], phrases.positive_queries);
    total = @(values) twinbench.core.groups.sum_by(band, values, numel(names));
    recall = twinbench.kit.rates.ratio(total(phrases.correct), total(phrases.positives));
    content = struct('positive_queries', {names}, 'phrases', total(1), ...
                     'positives', total(phrases.positives), ...
                     'recall', recall, ...
                     'mAP', total(phrases.ap) ./ total(1));
    content = twinbench.core.groups.take(content, content.phrases > 0);
end

function content = by_phrase_table(detail, phrases)
    texts = detail.detections.phrase_text;
    [~, order] = sortrows([-phrases.positive_queries, texts]);
    names = struct('phrase', {twinbench.scorers.nlvd.truth.phrases_of(detail.truth, texts)}, ...
                   'text_id', texts);
    content = twinbench.core.groups.take(twinbench.core.values.with_fields(names, phrases), order);
end
