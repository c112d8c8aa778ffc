classdef resampling
    %RESAMPLING NLVD's metrics when images are drawn again, and the tables that this needs.
    %   AP depends only on how many boxes lie between one correct box and the next. With a row for each
    %   image and a column for each such gap, a resample's counts are a sparse matrix product.
    %
    %   The function repeated in tests/parity/nlvd/test_explain.py builds a resample outright, for the
    %   naive scorer.

    methods (Static)

        function builders = tables(detail, run)
            %TABLES The builders of the tables that WEIGHTED_METRICS reads.
            detections = detail.detections;
            images = detail.truth.images;
            builders.hits = @() hit_table(detections, images, run);
            builders.ranking = @() ranking_table(detections, images, ones(size(detections.entry_phrase)), ...
                                                 detections.overall, run);
            builders.phrase_ranking = @() ranking_table(detections, images, detections.entry_phrase, ...
                                                        detections.in_phrase, run);
            builders.presence = @() presence_table(detections, images);
            if ~isempty(detail.localizations)
                builders.first_hits = @() first_hit_table(detail.localizations, images);
            end
        end

        function score = weighted_metrics(table, keys, run)
            %WEIGHTED_METRICS The metrics of a data set that has each image as often as its weight says.
            units = table('units');
            metrics = cellfun(@(key) metric(table, key, run, numel(units.unit)), keys(:)', ...
                              'UniformOutput', false);
            score = @(weights) cell2mat(cellfun(@(each) each(weights), metrics, 'UniformOutput', false));
        end

    end
end

function content = hit_table(detections, images, run)
    % The correct boxes by rank, with how many boxes each one's point of a curve counts.
    content.unit_number = twinbench.core.groups.count_up_to(images, ...
                                                            detections.entry_image(detections.hit_entry));
    content.phrase_number = detections.entry_phrase(detections.hit_entry, 1);
    content.taken = twinbench.scorers.nlvd.detection.boxes_taken(detections.overall, run);
    content.taken_in_phrase = twinbench.scorers.nlvd.detection.boxes_taken(detections.in_phrase, run);
    for k = 1:size(detections.hit_correct, 2)
        content.(sprintf('correct_%d', k)) = detections.hit_correct(:, k);
    end
    [~, order] = sort(detections.overall.larger + detections.overall.equal_before);
    content = twinbench.core.groups.take(content, order);
end

function content = ranking_table(detections, images, group, places, run)
    % The image of each box down to the last hit, group by group.
    % The order within a gap plays no part. Rising numbers are the quickest to make a sparse matrix of.
    runs = struct('values', detections.results.scores, 'start', detections.entry_score_start, ...
                  'count', detections.entry_box_count, 'group', group, ...
                  'label', twinbench.core.groups.count_up_to(images, detections.entry_image));
    marks = struct('run', detections.hit_entry, 'offset', detections.hit_position, ...
                   'taken', twinbench.scorers.nlvd.detection.boxes_taken(places, run), ...
                   'splits_ties', run.has('tied-scores'));
    pairs = {'backend', run.options.backend, 'threads', run.options.threads};
    content.unit_number = twinbench.kernels.gaps.labels_by_gap(runs, marks, pairs);
    if numel(images) <= intmax('uint16')
        content.unit_number = uint16(content.unit_number);
    end
end

function content = presence_table(detections, images)
    % The entries that put a phrase into mAP: its positive ones, or all if it has none.
    kept = detections.entry_positives > 0 | detections.phrase_positives(detections.entry_phrase, 1) == 0;
    content.unit_number = twinbench.core.groups.count_up_to(images, detections.entry_image(kept));
    content.phrase_number = detections.entry_phrase(kept, 1);
    content.positives = detections.entry_positives(kept, 1);
end

function content = first_hit_table(localizations, images)
    % Each positive query's weight, top IoU and rank of the first hit, 0 if it has none.
    content = struct('unit_number', twinbench.core.groups.count_up_to(images, localizations.image), ...
                     'weight', localizations.weight, 'top_iou', localizations.top_iou);
    localizations.first_hit(isinf(localizations.first_hit)) = 0;
    for k = 1:size(localizations.first_hit, 2)
        content.(sprintf('rank_%d', k)) = localizations.first_hit(:, k);
    end
end

function score = metric(table, key, run, unit_count)
    read = @(name) structfun(@(column) double(column(:)), table(name), ...
                             'UniformOutput', false);
    parts = strsplit(key, {'@', '/top'});
    number = @(all) find(strcmp(strsplit(twinbench.core.options.value_text(all), ','), parts{2}), 1);
    if any(strcmp(parts{1}, {'gAP', 'mAP'}))
        hits = read('hits');
        correct = hits.(sprintf('correct_%d', number(run.options.ap_thresholds))) > 0;
        presence = read('presence');
        if ~run.has('map-denominator')
            presence = twinbench.core.groups.take(presence, presence.positives > 0);
        end
        if strcmp(parts{1}, 'gAP')
            score = global_ap(twinbench.core.groups.take(hits, correct), presence, ...
                              read('ranking'), unit_count);
        else
            score = mean_ap(hits, correct, presence, read('phrase_ranking'), unit_count);
        end
        return
    end
    queries = read('first_hits');
    by_unit = @(values) twinbench.core.groups.sum_by(queries.unit_number, values, unit_count);
    if strcmp(key, 'iou_median')
        [values, order] = sort(queries.top_iou);
        score = @(weights) medians(values, cumsum(weights(:, queries.unit_number(order)), 2));
    elseif strcmp(key, 'iou_mean')
        score = ratio(by_unit(queries.top_iou), by_unit(1));
    else
        first = queries.(sprintf('rank_%d', number(run.options.acc_thresholds)));
        parts{end + 1} = '1';
        is_hit = first > 0 & first <= str2double(parts{3});
        score = ratio(by_unit(queries.weight .* is_hit), by_unit(queries.weight));
    end
end

function score = ratio(above, below)
    score = @(weights) (weights * above) ./ (weights * below);
end

function middle = medians(values, count)
    total = count(:, end);
    at = @(place) values(min(sum(count < place, 2) + 1, end), 1);
    middle = (at(floor((total + 1) / 2)) + at(floor(total / 2) + 1)) / 2;
    middle(total == 0) = NaN;
end

function score = global_ap(hits, presence, ranking, unit_count)
    gap = twinbench.core.groups.expand([], diff([0; hits.taken], 1, 1));
    gaps = sparse(ranking.unit_number(1:numel(gap), 1), gap, 1, unit_count, numel(hits.taken));
    positives = twinbench.core.groups.sum_by(presence.unit_number, presence.positives, unit_count);
    areas = @(weights) area_under(weights(:, hits.unit_number), full(weights * gaps));
    score = @(weights) in_blocks(areas, weights) ./ (weights * positives);
end

function total = area_under(copies, gaps)
    precision = cumsum(copies, 2) ./ max(cumsum(gaps, 2), 1);
    total = sum(copies .* twinbench.kit.rates.envelope(precision), 2);
end

function score = mean_ap(hits, correct, presence, ranking, unit_count)
    phrase_count = max(presence.phrase_number);
    counts = @(n) sparse(presence.unit_number, presence.phrase_number, n, unit_count, phrase_count);
    present = spones(counts(1));
    positives = counts(presence.positives);
    is_spread = full(sum(present, 1))' > 1;
    lone_count = full(present * double(~is_spread));
    present = present(:, is_spread);

    lengths = accumarray([hits.phrase_number; 1], [hits.taken_in_phrase; 0], [phrase_count, 1], ...
                         @max);
    hits = twinbench.core.groups.take(hits, correct);
    [phrase, order] = sort(hits.phrase_number);
    unit = hits.unit_number(order, 1);
    taken = hits.taken_in_phrase(order, 1);
    before = circshift(taken, 1, 1) .* ~twinbench.core.groups.opens_run(phrase);
    starts = twinbench.core.groups.starts_of(lengths);
    [gap, box] = twinbench.core.groups.expand(starts(phrase, 1) + before, taken - before);
    box_unit = ranking.unit_number(box, 1);
    gaps = sparse(box_unit, gap, 1, unit_count, numel(unit));

    % Most phrases involve one image only, so their AP is the same whenever that is drawn.
    is_spread(phrase(gap(box_unit ~= unit(gap, 1)))) = true;
    parts_of = @(kept) ap_parts(phrase(kept, 1), unit(kept, 1), gaps(:, kept), positives);
    lone = ~is_spread(phrase, 1);
    lone_parts = parts_of(lone);
    lone_ap = twinbench.core.groups.sum_by(unit(lone), lone_parts(ones(1, unit_count)), unit_count);
    parts = parts_of(~lone);
    mean_of = @(weights) (sign(weights) * lone_ap + sum(parts(weights), 2)) ./ ...
        (sign(weights) * lone_count + sum(full(weights * present) > 0, 2));
    score = @(weights) in_blocks(mean_of, weights);
end

function parts = ap_parts(phrase, unit, gaps, positives)
    % A function for what each hit adds to its phrase's AP, as resamples by hits.
    opens = twinbench.core.groups.opens_run(phrase);
    first = twinbench.core.groups.where(opens);
    group = cumsum(opens, 1);
    positives = positives(:, phrase(first));
    parts = @(weights) weighted_parts(weights(:, unit), full(weights * gaps), ...
                                      max(full(weights * positives), 1), first, group);
end

function parts = weighted_parts(copies, gaps, totals, first, group)
    % Precisions are at most 1, so the offset keeps each envelope within its phrase. Passing the
    % groups to ENVELOPE would cost a sort for each resample.
    offset = 2 * group';
    precision = running(copies, first, group) ./ max(running(gaps, first, group), 1);
    parts = copies .* (twinbench.kit.rates.envelope(precision - offset) + offset) ./ totals(:, group);
end

function total = running(values, first, group)
    total = cumsum(values, 2);
    before = total(:, first) - values(:, first);
    total = total - before(:, group);
end

function values = in_blocks(score, weights)
    % Arrays of a few resamples are reused by the allocator, where larger ones are mapped anew.
    block = max(floor(2^16 / size(weights, 2)), 1);
    values = zeros(size(weights, 1), 1);
    for first = 1:block:numel(values)
        part = first:min(first + block - 1, numel(values));
        values(part) = score(weights(part, :));
    end
end
