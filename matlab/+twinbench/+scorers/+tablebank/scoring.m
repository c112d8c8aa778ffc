classdef scoring
    %SCORING Keep, correct and pair the detections of each subset, and sum them by page.

    methods (Static)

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

        function [keys, values] = reduce(items, ~, quirks)
            %REDUCE The metrics of all pages together and, if there are several, of each subset.

            [names, keys, values] = twinbench.scorers.tablebank.scoring.subset_rows(items, quirks);
            if numel(items) > 1
                named = strcat(repmat(names', numel(keys), 1), '/', repmat(keys', 1, numel(names)));
                keys = [keys, named(:)'];
                values = [values(end, :), reshape(values', 1, [])];
            end
        end

        function [answered, total] = check(pred, gt, options, run)
            %CHECK How many pages the prediction names, and how many there are.

            whole = [];
            total = [];
            if ~isempty(gt)
                options.model = [];
                whole = twinbench.scorers.tablebank.reading.read_truth(gt, options, run.for_truth());
                total = sum(arrayfun(@(subset) numel(subset.truth.image_id), whole.subsets));
            elseif ~run.notes.collects_faults && isfield(pred, 'bbox')
                % An Evaluator keeps one element for each image, so it would lose all other detections.
                error('twinbench:tablebank:results', ...
                      'A batch needs one element for each page, with image_id, boxes and scores.');
            end
            preds = twinbench.scorers.tablebank.reading.one_for_each(pred, whole);
            answered = 0;
            for k = 1:numel(preds)
                truth = [];
                if ~isempty(whole)
                    truth = whole.subsets(k).truth;
                end
                found = twinbench.scorers.tablebank.reading.judged_detections(preds{k}, truth, run);
                run.note('empty-results', found.is_empty);
                named = found.seen;
                if ~isempty(truth)
                    detections = twinbench.scorers.tablebank.reading.place_detections(found, truth, run);
                    pages_without_tables(truth, detections.page, run);
                    named = named(ismember(named, truth.image_id));
                end
                answered = answered + numel(named);
            end
        end

        function [names, keys, values] = subset_rows(items, quirks)
            %SUBSET_ROWS A row of metrics for each subset and, if there are several, a last one for all.

            keys = {'precision', 'recall', 'f1', 'mean_iou', 'n_pred', ...
                    'area_precision', 'area_recall', 'area_f1'};
            names = {items.name}';
            groups = num2cell(items(:));
            if numel(items) > 1
                names{end + 1} = 'all';
                groups{end + 1} = items;
            end
            values = cell2mat(cellfun(@(group) metrics(group, quirks), groups, 'UniformOutput', false));
        end

        function sums = page_sums(item, quirks)
            %PAGE_SUMS What each page adds to the sums of precision and recall, and to their two counts.

            pairs = item.pairs;
            % A table that several detections share is counted once for each, so recall stays within 1.
            parts = [pairs.of_detected, pairs.of_true, ...
                     isfinite([pairs.detected(:, 1), pairs.true_box(:, 1)])];
            if ismember('misses-are-free', quirks)
                parts(:, 4) = parts(:, 3);
            end
            if ismember('swapped-precision-recall', quirks)
                parts = parts(:, [2, 1, 4, 3]);
            end
            sums = zeros(numel(item.image_id), 4);
            for k = 1:4
                sums(:, k) = twinbench.core.groups.sum_by(pairs.page, parts(:, k), numel(item.image_id));
            end
        end

        function values = rates(sums)
            %RATES The columns precision, recall and F1, from rows or totals of PAGE_SUMS.

            both = sums(:, 1:2) ./ max(sums(:, 3:4), 1);
            values = [both, 2 * prod(both, 2) ./ (sum(both, 2) + (sum(both, 2) == 0))];
        end

    end
end

function item = score_subset(subset, options, quirks, run)
    truth = subset.truth;
    kept = confident(subset.detections.score, options.min_score, quirks, run);
    found = twinbench.core.groups.take(subset.detections, kept);
    run.note('no-detections', isempty(found.page));

    lines = subset.lines;
    if strcmp(options.line_source, 'images')
        twinbench.scorers.tablebank.lines.refuse_hough(quirks);
        needed = reshape(unique(found.page), [], 1);
        lines = twinbench.scorers.tablebank.lines.find_lines(subset, needed);
        run.note('hough-lines', numel(needed) - numel(lines.unreadable));
    end
    unreadable = [];
    if ~isempty(lines)
        found.box = twinbench.scorers.tablebank.correction.correct(found.page, found.box, lines, ...
                                                       quirks, run);
        unreadable = lines.unreadable;
    end

    item.name = subset.name;
    item.image_id = truth.image_id;
    item.truth = truth;
    item.images_dir = subset.images_dir;
    item.found = found;
    item.counted = counted_pages(truth, found.page, unreadable, quirks, run);
    item.areas = twinbench.scorers.tablebank.overlaps.covered_areas(found.page, fix(found.box), ...
                                                          truth.page, fix(truth.box), ...
                                                          numel(item.counted));
    found = twinbench.core.groups.take(found, item.counted(found.page));
    tables = struct('page', truth.page, 'box', truth.box);
    tables = twinbench.core.groups.take(tables, item.counted(truth.page));
    item.pairs = twinbench.scorers.tablebank.overlaps.pair(found, tables, quirks, run);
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
    empty = pages_without_tables(truth, page, run);
    if ~isempty(empty)
        counted(empty(1):end) = counted(empty(1):end) & ~ismember('empty-page-abort', quirks);
    end
end

function values = metrics(items, quirks)
    pairs = [items.pairs];
    detected = vertcat(pairs.detected);
    detections = nnz(isfinite(detected(:, 1)));
    sums = arrayfun(@(item) sum(twinbench.scorers.tablebank.scoring.page_sums(item, quirks), 1), items, ...
                    'UniformOutput', false);
    areas = sum(vertcat(items.areas), 1);
    values = [twinbench.scorers.tablebank.scoring.rates(sum(vertcat(sums{:}), 1)), ...
              ratio(sum(vertcat(pairs.iou)), detections), detections, ...
              ratio(areas(3), areas(1)), ratio(areas(3), areas(2)), ...
              ratio(2 * areas(3), areas(1) + areas(2))];
end

function value = ratio(part, whole)
    value = 0;
    if whole ~= 0
        value = part / whole;
    end
end

function empty = pages_without_tables(truth, page, run)
    % Note and return the pages that have one of these detections, but no table.

    count = numel(truth.image_id);
    empty = find(twinbench.core.groups.sum_by(page, 1, count) > 0 & ...
                 twinbench.core.groups.sum_by(truth.page, 1, count) == 0);
    if ~isempty(empty)
        run.note('empty-page-abort', numel(empty), 'image', truth.image_id(empty(1)), ...
                 'page', empty(1), 'total', count);
    end
end
