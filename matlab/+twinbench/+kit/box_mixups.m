classdef box_mixups
    %BOX_MIXUPS Find the format and scale in which predicted boxes would hit the truth.
    %   Each format is tried in each frame of BOX_FRAMES. The best fixed reading and the best fitted
    %   one are chosen on samples, and then judged on all pairs by MIXUPS.READS_BETTER.

    methods (Static)

        function found = find_reading(numbers, item, true_boxes, true_item, box_format, sizes, image, shifts)
            %FIND_READING A reading that hits far more true boxes than the expected one, or [].
            %   NUMBERS     n-by-4 predicted boxes as written. Give the most confident, some thousands
            %               at most.
            %   ITEM        n-by-1 whole numbers. A box can hit only the true boxes of its item.
            %   TRUE_BOXES  m-by-4 true boxes as [x1, y1, x2, y2].
            %   TRUE_ITEM   m-by-1, their items.
            %   BOX_FORMAT  The format in which the benchmark reads NUMBERS.
            %   These may be [] or left out:
            %   SIZES       m-by-2 width and height of each true box's image; 0 or NaN where unknown.
            %   IMAGE       m-by-1, the image of each true box, if an image has several items.
            %   SHIFTS      What else to try adding to ITEM, where items may be misnumbered.
            %
            %   BOX_FRAMES.PLAIN_READING describes the result.
            found = [];
            if min(numel(item), numel(true_item)) < fewest_hits()
                return
            end
            if nargin < 6 || isempty(sizes)
                sizes = zeros(numel(true_item), 2);
            end
            if nargin < 7 || isempty(image)
                image = true_item;
            end
            if nargin < 8
                shifts = [];
            end
            shifts = [0, shifts(:)'];
            paired = pair_up(numbers, item(:), true_boxes, true_item(:), sizes, image(:), shifts);
            found = search(paired, shifts, box_format);
        end

    end
end

function paired = pair_up(numbers, item, true_boxes, true_item, sizes, image, shifts)
    most_pairs = 50000;
    most_on_an_item = 50;
    largest = 1e12;
    usable = twinbench.core.groups.where(all(abs(numbers) < largest, 2));
    [sorted, kept] = sort(true_item);
    is_kept = twinbench.core.groups.place_in_run(sorted) <= most_on_an_item;
    kept = kept(is_kept & all(abs(true_boxes(kept, :)) < largest, 2), 1);
    paired = cell(size(shifts));
    for k = 1:numel(shifts)
        [box, row] = twinbench.kit.matching.pairs_within(item(usable, 1) + shifts(k), true_item(kept, 1));
        crowd = twinbench.core.groups.sum_by(box, 1, numel(usable));
        [images, order] = sort(image(kept(row(1:min(end, most_pairs), 1), 1), 1));
        box = box(order, 1);
        row = kept(row(order, 1), 1);
        extent = sizes(row, :);
        extent(~(extent > 0 & extent < largest)) = 1;
        paired{k} = struct('numbers', numbers(usable(box, 1), :), 'true', true_boxes(row, :), ...
                           'size', extent, 'image', images, 'item', item(usable(box, 1), 1), ...
                           'row', row, 'crowd', crowd(box, 1));
    end
end

function found = search(paired, shifts, expected)
    found = [];
    own = paired{1};
    as_written = twinbench.kit.box_frames.plain_reading(expected, false);
    overlaps = ious_of(as_written, own, expected);
    given = hits_of(overlaps, own);
    % Each pair is one of CROWD for its predicted box, so the sum counts those boxes.
    most = max(cellfun(@(pairs) min(distinct(pairs.row), floor(sum(1 ./ pairs.crowd) + 0.25)), paired));
    if most < max(3 * given(end), fewest_hits())
        return
    end

    % Where most boxes lie near their targets, a small sample will do and few trials are needed.
    is_near = most < 2 * given(1);
    formats = formats_for(expected);
    stages = [false, true];
    if is_near
        least = least_ious();
        nearby = twinbench.core.groups.take(own, overlaps >= least(1));
        stages = stages([true, are_lopsided(nearby, expected)]);
        is_kept = shifts == 0;
        for k = 2:numel(shifts)
            hits = hits_of(ious_of(as_written, paired{k}, expected), paired{k});
            is_kept(k) = hits(end) > given(end);
        end
        [paired, shifts] = deal(paired(is_kept), shifts(is_kept));
    end
    merit = 0;
    for is_fitted = stages
        count = sample_size(is_fitted, is_near);
        best = best_of(formats, paired, shifts, count, is_fitted, expected);
        if isequal(best, as_written)
            continue
        end
        pairs = paired{shifts == best.shift};
        ious = ious_of(best, pairs, expected);
        % A fitted reading counts for less than a fixed one.
        its_merit = sum(twinbench.kit.box_fits.closeness(ious)) * 0.85^is_fitted;
        if its_merit > merit
            chance = chance_of(best, ious, pairs, expected);
            if is_fitted
                chance = max(chance, luck_of_a_fit(best, pairs, count, expected));
            end
            judged = with_evidence(best, ious, pairs, given, chance);
            if ~isempty(judged) && beats_bias(judged, ious, own, expected)
                [found, merit] = deal(judged, its_merit);
            end
        end
    end
    so_far = [found, as_written];
    if ~is_near && numel(own.row) >= fewest_hits() && so_far(1).shift == 0
        each = by_image(formats, own, so_far(1), expected);
        if ~isempty(each)
            found = each;
        end
    end
end

function answer = are_lopsided(pairs, expected)
    % Whether some edge is nearly always off to one side, as by a scale and not by noise.
    sides = sign(twinbench.kit.box_formats.as_corners(pairs.numbers, expected) - pairs.true);
    answer = max(abs(sum(sides, 1))) > 0.7 * size(sides, 1);
end

function formats = formats_for(expected)
    % A reading for each format, the expected one first.
    names = twinbench.kit.box_formats.names();
    reading = @(name, is_converted) twinbench.kit.box_frames.plain_reading(name, is_converted);
    formats = cellfun(@(name) reading(name, false), [{expected}, names(~strcmp(names, expected))]);
    form = twinbench.kit.box_formats.entry(expected);
    if ~strcmp(form.holds, 'corners')
        others = names(~strcmp(names, 'xyxy') & ~strcmp(names, 'yxyx'));
        formats = [formats, cellfun(@(name) reading(name, true), others)];
    end
end

function best = best_of(formats, paired, shifts, count, is_fitted, expected)
    % The best reading of any shift, by a sample of COUNT pairs for each.
    best = formats(1);
    most = 0;
    for k = find(cellfun(@(pairs) numel(pairs.row), paired) >= fewest_hits())
        sample = sample_of(paired{k}, count);
        [reading, merit] = twinbench.kit.box_frames.best_in_frames(formats, sample, is_fitted, expected);
        merit = merit * numel(paired{k}.row) / numel(sample.row);
        if merit > most
            [best, most] = deal(reading, merit);
            best.shift = shifts(k);
        end
    end
end

function found = by_image(formats, pairs, so_far, expected)
    % Try a scale for each image. It must also beat the reading SO_FAR with a shift for each.
    pairs = twinbench.core.groups.take(pairs, 1:min(numel(pairs.row), sample_size(true, false)));
    ious = scaled_by_image(formats, pairs, expected);
    [~, k] = max(sum(twinbench.kit.box_fits.closeness(ious), 1), [], 3);
    [boxes, target] = twinbench.kit.box_frames.both_sides(so_far, pairs, expected);
    chance = hits_of(twinbench.kit.box_fits.fit_images(boxes, target, pairs.image, false), pairs);
    for one = unrelated(pairs)
        chance = max(chance, hits_of(scaled_by_image(formats(k), one{1}, expected), one{1}));
    end
    given = hits_of(ious_of(formats(1), pairs, expected), pairs);
    reading = formats(k);
    reading.box_scale = 'frame';
    reading.basis = 'each_image';
    found = with_evidence(reading, ious(:, 1, k), pairs, given, chance);
    if ~isempty(found) && ~beats_bias(found, ious(:, 1, k), pairs, expected)
        found = [];
    end
end

function ious = scaled_by_image(readings, pairs, expected)
    boxes = twinbench.kit.box_frames.in_formats(readings, pairs, expected);
    ious = twinbench.kit.box_fits.fit_images(boxes, pairs.true, pairs.image, true);
end

function found = with_evidence(reading, ious, pairs, given, chance)
    found = [];
    hits = hits_of(ious, pairs);
    least = least_ious();
    k = find(arrayfun(@twinbench.kit.mixups.reads_better, hits, given, chance), 1);
    if ~isempty(k)
        found = reading;
        [found.hits, found.total] = deal(hits(k), distinct(pairs.row));
        [found.least, found.given] = deal(least(k), given(k));
    end
end

function answer = beats_bias(reading, ious, own, expected)
    % Boxes that are all too large, say, miss as written, so almost any reading hits more.
    answer = true;
    if numel(own.row) < fewest_hits()
        return
    end
    as_written = twinbench.kit.box_frames.plain_reading(expected, false);
    [boxes, target] = twinbench.kit.box_frames.both_sides(as_written, own, expected);
    unbiased = twinbench.kit.boxes.iou(twinbench.kit.box_fits.without_bias(boxes, target), target, false);
    % The bias is fitted too, so the margin goes by how free the reading is.
    margin = 0.75;
    if strcmp(reading.box_scale, 'padded') || strcmp(reading.basis, 'each_image')
        margin = 1.1;
    elseif strcmp(reading.box_scale, 'frame')
        margin = 0.98;
    end
    answer = sum(twinbench.kit.box_fits.closeness(ious)) > ...
        margin * sum(twinbench.kit.box_fits.closeness(unbiased));
end

function chance = chance_of(reading, ious, pairs, expected)
    % A reading's hits by chance. One box for all of an image's items may land on a cluster of true
    % boxes there. So where the hits come from few images, they must also beat those that the items'
    % neighbours would have.
    few_images = 15;
    others = unrelated(pairs);
    chance = hits_of(ious_of(reading, others{1}, expected), others{1});
    if numel(others) > 1
        so_far = cumsum([0, 0, 0; ious >= least_ious()], 1);
        starts = find(twinbench.core.groups.opens_run(pairs.image));
        in_image = diff(so_far([starts; end], :), 1, 1);
        is_few = sum(in_image, 1).^2 < few_images * sum(in_image.^2, 1);
        chance = max(chance, hits_of(ious_of(reading, others{2}, expected), others{2}) .* is_few);
    end
end

function luck = luck_of_a_fit(reading, pairs, sample_count, expected)
    % The hits to allow a fit, beyond CHANCE_OF. The best of many fits finds a few in any sample. And
    % a box that only follows its image's size can be fitted to the usual true box, but then another
    % item's box of that size does as well. Half of those hits count, since sound boxes of one size
    % are somewhat alike too.
    count = numel(pairs.row);
    [~, order] = sort(max(abs(pairs.numbers), [], 2));
    alike = traded(twinbench.core.groups.take(pairs, order), circshift((1:count)', max(pairs.crowd), 1));
    few = min(count, sample_count) / 100;
    if strcmp(reading.box_scale, 'padded')
        few = distinct(pairs.row) / 30;  % An offset can herd any boxes to where true ones are common.
    end
    luck = floor(max(hits_of(ious_of(reading, alike, expected), alike) / 2, few));
end

function others = unrelated(pairs)
    % Give the true boxes the predictions of far-off items, and of others in their image if any.
    count = numel(pairs.row);
    far = pairs;
    far.numbers = circshift(pairs.numbers, floor(count / 2), 1);
    others = {far};
    group = cumsum(twinbench.core.groups.opens_run(pairs.image));
    place = twinbench.core.groups.place_in_run(pairs.image) - 1;
    counts = twinbench.core.groups.sum_by(group, 1, group(end));
    near = traded(pairs, (1:count)' - place + mod(place + floor(counts(group) / 2), counts(group)));
    if ~isempty(near.row)
        others{2} = near;
    end
end

function pairs = traded(pairs, donor)
    % Give each pair its donor's prediction, and drop it if that is of its own item.
    pairs.numbers = pairs.numbers(donor, :);
    pairs = twinbench.core.groups.take(pairs, pairs.item(donor) ~= pairs.item);
end

function ious = ious_of(reading, pairs, expected)
    [boxes, target] = twinbench.kit.box_frames.both_sides(reading, pairs, expected);
    ious = twinbench.kit.boxes.iou(boxes, target, false);
end

function hits = hits_of(ious, pairs)
    % Count true boxes, not predicted ones: near copies of one box are a single piece of luck.
    hits = arrayfun(@(least) distinct(pairs.row(ious >= least)), least_ious());
end

function count = distinct(places)
    is_seen = false(max([places(:); 0]), 1);
    is_seen(places) = true;
    count = nnz(is_seen);
end

function pairs = sample_of(pairs, count)
    % Take pairs from all over, first from items with few true boxes, where fewer are wrong.
    scattered = (0:numel(pairs.row) - 1)' * 0.6180339887;
    [~, order] = sort(pairs.crowd + (scattered - floor(scattered)));
    pairs = twinbench.core.groups.take(pairs, order(1:min(end, count)));
end

function count = sample_size(is_fitted, is_near)
    if is_near
        count = 100;
    elseif is_fitted
        count = 600;
    else
        count = 4000;
    end
end

function least = least_ious()
    % At 0.5, a large box in the middle of its image would still hit its own mirror image.
    least = [0.5, 0.75, 0.8];
end

function count = fewest_hits()
    % Fewer never satisfy READS_BETTER.
    count = 10;
end
