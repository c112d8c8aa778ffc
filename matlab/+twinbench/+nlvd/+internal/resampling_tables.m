function tables = resampling_tables(items, quirks)
    %RESAMPLING_TABLES The builders of the tables that RESAMPLER reads.

    found = items.detections;
    images = items.truth.images;
    tables.hits = @() hit_table(found, images, quirks);
    tables.ranking = @() ranking_table(found, images, ones(size(found.entry_phrase)), ...
                                       found.overall, quirks);
    tables.phrase_ranking = @() ranking_table(found, images, found.entry_phrase, ...
                                              found.in_phrase, quirks);
    tables.presence = @() presence_table(found, images);
    if ~isempty(items.localizations)
        tables.first_hits = @() first_hit_table(items.localizations, images);
    end
end

function content = hit_table(found, images, quirks)
    % The correct boxes by rank, with how many boxes each one's point of a curve counts.
    content.unit_number = twinbench.core.groups.count_up_to(images, ...
                                                            found.entry_image(found.hit_entry));
    content.phrase_number = found.entry_phrase(found.hit_entry, 1);
    content.taken = twinbench.nlvd.internal.boxes_taken(found.overall, quirks);
    content.taken_in_phrase = twinbench.nlvd.internal.boxes_taken(found.in_phrase, quirks);
    for k = 1:size(found.hit_correct, 2)
        content.(sprintf('correct_%d', k)) = found.hit_correct(:, k);
    end
    [~, order] = sort(found.overall.larger + found.overall.equal_before);
    content = twinbench.core.groups.take(content, order);
end

function content = ranking_table(found, images, group, places, quirks)
    % The image of each box down to the last hit, group by group.
    content.unit_number = zeros(0, 1);
    if isempty(found.hit_entry)
        return
    end
    hit_group = group(found.hit_entry, 1);
    shape = [group(end), 1];
    taken = twinbench.nlvd.internal.boxes_taken(places, quirks);
    scores = found.results.scores;
    hit_scores = scores(found.entry_score_start(found.hit_entry, 1) + found.hit_position - 1, 1);
    lengths = accumarray(hit_group, taken, shape, @max);
    lowest = accumarray(hit_group, hit_scores, shape, @min);
    lowest(lengths == 0) = Inf;

    [entry, box] = twinbench.core.groups.expand(found.entry_score_start, found.entry_box_count);
    matters = scores(box, 1) >= lowest(group(entry, 1), 1);
    entry = entry(matters, 1);
    [~, order] = sort(-scores(box(matters), 1));
    entry = entry(order, 1);
    [~, order] = sort(group(entry, 1));
    entry = entry(order, 1);
    first = twinbench.core.groups.starts_of(accumarray(group(entry, 1), 1, shape));
    [~, kept] = twinbench.core.groups.expand(first, lengths);
    unit = twinbench.core.groups.count_up_to(images, found.entry_image);

    % The order within a gap plays no part, and sorted numbers make a far smaller saved report.
    before = cumsum(lengths) - lengths;
    gap = twinbench.core.groups.expand([], diff([0; sort(before(hit_group, 1) + taken)], 1, 1));
    offset = gap * numel(images);
    content.unit_number = sort(offset + unit(entry(kept, 1), 1)) - offset;
    if numel(images) <= intmax('uint16')
        content.unit_number = uint16(content.unit_number);
    end
end

function content = presence_table(found, images)
    % The entries that put a phrase into mAP: its positive ones, or all if it has none.
    kept = found.entry_positives > 0 | found.phrase_positives(found.entry_phrase, 1) == 0;
    content.unit_number = twinbench.core.groups.count_up_to(images, found.entry_image(kept));
    content.phrase_number = found.entry_phrase(kept, 1);
    content.positives = found.entry_positives(kept, 1);
end

function content = first_hit_table(found, images)
    % Each positive query's weight, top IoU and rank of the first hit, 0 if it has none.
    content = struct('unit_number', twinbench.core.groups.count_up_to(images, found.image), ...
                     'weight', found.weight, 'top_iou', found.top_iou);
    found.first_hit(isinf(found.first_hit)) = 0;
    for k = 1:size(found.first_hit, 2)
        content.(sprintf('rank_%d', k)) = found.first_hit(:, k);
    end
end
