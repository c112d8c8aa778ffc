function items = score(data, options, quirks, run)
    %SCORE Keep, correct and pair the detections of each subset, as a run of its own.
    %   An item has, for each page, image_id, counted and areas (see COVERED_AREAS); and the pairs.
    %   Its found has the kept, corrected detections, also on pages that do not count.

    run.note('no-line-correction', ismember('unbounded-snap', quirks) && ~options.line_correction);
    items = cell(size(data));
    for k = 1:numel(data)
        items{k} = score_subset(data(k), options, quirks, run);
    end
    items = [items{:}];
end

function item = score_subset(subset, options, quirks, run)
    truth = subset.truth;
    kept = confident(subset.detections.score, options.min_score, quirks, run);
    found = twinbench.core.groups.take(subset.detections, kept);
    run.note('no-detections', isempty(found.page));

    lines = subset.lines;
    if strcmp(options.line_source, 'images')
        twinbench.tables.tablebank.refuse_hough(quirks);
        needed = reshape(unique(found.page), [], 1);
        lines = twinbench.tables.tablebank.find_lines(subset, needed);
        run.note('hough-lines', numel(needed) - numel(lines.unreadable));
    end
    unreadable = [];
    if ~isempty(lines)
        found.box = twinbench.tables.tablebank.correct(found.page, found.box, lines, ...
                                                       quirks, run);
        unreadable = lines.unreadable;
    end

    item.name = subset.name;
    item.image_id = truth.image_id;
    item.truth = truth;
    item.images_dir = subset.images_dir;
    item.found = found;
    item.counted = counted_pages(truth, found.page, unreadable, quirks, run);
    item.areas = twinbench.tables.tablebank.covered_areas(found.page, fix(found.box), ...
                                                          truth.page, fix(truth.box), ...
                                                          numel(item.counted));
    found = twinbench.core.groups.take(found, item.counted(found.page));
    tables = struct('page', truth.page, 'box', truth.box);
    tables = twinbench.core.groups.take(tables, item.counted(truth.page));
    item.pairs = twinbench.tables.tablebank.pair(found, tables, quirks, run);
end

function kept = confident(scores, min_score, quirks, run)
    if ~isempty(min_score)
        kept = scores >= min_score;
        return
    end
    entry = twinbench.core.catalog.entry('tablebank');
    kept = scores >= entry.data.min_score;
    run.note('no-score-threshold', nnz(~kept));
    kept = kept | ismember('no-score-threshold', quirks);
end

function counted = counted_pages(truth, detected_page, unreadable, quirks, run)
    count = numel(truth.image_id);
    has_detection = twinbench.core.groups.sum_by(detected_page, 1, count) > 0;
    counted = true(count, 1);

    lost = sort(unreadable(has_detection(unreadable)));
    if ~isempty(lost)
        run.note('unreadable-image-skipped', numel(lost), 'image', truth.image_id(lost(1)));
        counted(lost) = ~ismember('unreadable-image-skipped', quirks);
    end

    page = detected_page(counted(detected_page), 1);
    empty = twinbench.tables.tablebank.pages_without_tables(truth, page, run);
    if ~isempty(empty)
        counted(empty(1):end) = counted(empty(1):end) & ~ismember('empty-page-abort', quirks);
    end
end
