classdef scoring
    %SCORING Keep, correct and pair the detections of each subset, and sum them by page.

    methods (Static)

        function scored = score(data, run)
            %SCORE Score each subset by itself. A page's own score is its F1, or 1 if it has no box at all.
            %   SCORED.detail has an outcome for each subset: subset; pred, the kept and corrected
            %   detections, also on pages that do not count; and pairs (see OVERLAPS.PAIR_UP). For each
            %   page in file order, it has set_aside, the number of its detections that earn nothing but
            %   count; counted; areas (see OVERLAPS.COVERED_AREAS); and item, the page's row in SCORED.
            %   It also has the detections as they were given, marks each that is_kept, and has the pages
            %   whose image was unreadable and the whole_box around each true outline.
            run.note('no-line-correction', run.has('unbounded-snap') && ~run.options.line_correction);
            detail = cell(size(data.preds));
            page_count = 0;
            for k = 1:numel(detail)
                detail{k} = score_subset(data.subsets(k), data.preds{k}, page_count, run);
                page_count = page_count + numel(detail{k}.item);
            end
            scored = twinbench.scorers.tablebank.scoring.score_pages([detail{:}], run);
        end

        function scored = score_pages(detail, run)
            %SCORE_PAGES Sum the pairs of all subsets by page.
            page_count = numel(vertcat(detail.item));
            parts = page_parts(detail, page_count, run);
            has_box = false(page_count, 1);
            for one = detail
                has_box(one.item([one.pred.page; one.subset.truth.page])) = true;
                has_box(one.item(one.set_aside > 0)) = true;
            end
            rates = twinbench.scorers.tablebank.scoring.reduce(parts, run);
            page_score = rates{strcmp(rates(:, 1), 'f1'), 2};
            page_score(~has_box) = 1;
            scored = struct('item', @() page_names(detail), 'score', page_score, 'parts', parts, ...
                            'detail', detail);
        end

        function metrics = reduce(sums, ~)
            %REDUCE Precision and recall, which are means of shares of area, and their F1.
            precision = twinbench.kit.rates.ratio(sums.precision_sum, sums.precision_count);
            recall = twinbench.kit.rates.ratio(sums.recall_sum, sums.recall_count);
            f1 = twinbench.kit.rates.f1(precision, recall);
            metrics = {'precision', precision; 'recall', recall; 'f1', f1};
        end

        function metrics = more_metrics(scored, run)
            %MORE_METRICS IoU and the area sums of all pages, then the metrics of each of several subsets.
            metrics = overlap_metrics(scored.detail);
            if numel(scored.detail) > 1
                subsets = twinbench.scorers.tablebank.scoring.subset_metrics(scored, run);
                for k = 1:size(subsets, 1)
                    [name, own] = subsets{k, :};
                    metrics = [metrics; strcat({[name, '/']}, own(:, 1)), own(:, 2)]; %#ok<AGROW>
                end
            end
        end

        function check(data, run)
            %CHECK Note the pages at which the published script would stop.
            for k = 1:numel(data.subsets)
                page = data.preds{k}.page;
                pages_without_tables(data.subsets(k).truth, page(page > 0), run);
            end
        end

        function subsets = subset_metrics(scored, run)
            %SUBSET_METRICS The metrics of each subset and, if there are several, of all together.
            %   SUBSETS is an n-by-2 cell of names and metrics.
            names = arrayfun(@(one) one.subset.name, scored.detail(:), 'UniformOutput', false);
            groups = num2cell(scored.detail(:));
            if numel(groups) > 1
                names{end + 1} = 'all';
                groups{end + 1} = scored.detail;
            end
            subsets = [names, cell(size(names))];
            for k = 1:numel(groups)
                items = sort(vertcat(groups{k}.item));
                sums = structfun(@(part) sum(part(items)), scored.parts, 'UniformOutput', false);
                rates = twinbench.scorers.tablebank.scoring.reduce(sums, run);
                subsets{k, 2} = [rates; overlap_metrics(groups{k})];
            end
        end

        function [set_aside, counted, pairs] = pair_pages(truth, pred, aside_page, unreadable, run)
            %PAIR_PAGES An outcome's set_aside, counted and pairs.
            %   ASIDE_PAGE has the page of each detection that was set aside, or 0.
            counted = counted_pages(truth, [pred.page; aside_page(aside_page > 0, 1)], unreadable, run);
            own = twinbench.core.groups.take(pred, counted(pred.page));
            tables = counted(truth.page);
            pairs = twinbench.scorers.tablebank.overlaps.pair_up(own.page, own.box, own.score, ...
                                                                 truth.page(tables, 1), ...
                                                                 truth.box(tables, :), run);
            set_aside = set_aside_by_page(aside_page, truth, counted);
        end

    end
end

function outcome = score_subset(subset, given, items_before, run)
    whole_box = subset.truth.box;
    run.note('outline-corners', any(subset.truth.box ~= subset.truth.corner_box, 2));
    if run.has('outline-corners')
        subset.truth.box = subset.truth.corner_box;
    end
    truth = subset.truth;
    kept = confident(given.score, run);
    is_sound = isfinite(given.box(:, 1));
    run.note('no-detections', ~any(kept));
    pred = twinbench.core.groups.take(given, kept & is_sound);
    detected_page = given.page(kept & given.page > 0, 1);

    unreadable = zeros(0, 1);
    lines = lines_of(subset, detected_page, run);
    if ~isempty(lines)
        pred.box = twinbench.scorers.tablebank.correction.correct(pred.page, pred.box, lines, run);
        unreadable = lines.unreadable;
    end
    aside_page = given.page(kept & ~is_sound, 1);
    [set_aside, counted, pairs] = twinbench.scorers.tablebank.scoring.pair_pages(truth, pred, aside_page, ...
                                                                                 unreadable, run);
    areas = twinbench.scorers.tablebank.overlaps.covered_areas(pred.page, fix(pred.box), truth.page, ...
                                                               fix(truth.box), numel(counted));
    % Items go by image id, since ground truths with one signature may list pages in any order.
    [~, order] = sort(truth.image_id);
    [~, place] = sort(order);
    outcome = struct('subset', subset, 'pred', pred, 'set_aside', set_aside, 'counted', counted, ...
                     'areas', areas, 'pairs', pairs, 'item', items_before + place, 'given', given, ...
                     'is_kept', kept, 'unreadable', unreadable, 'whole_box', whole_box);
end

function kept = confident(scores, run)
    if ~isempty(run.options.min_score)
        kept = scores >= run.options.min_score;
        run.note('below-min-score', ~kept, 'least', run.options.min_score);
        return
    end
    kept = scores >= run.entry.data.min_score;
    run.note('no-score-threshold', ~kept);
    kept = kept | run.has('no-score-threshold');
end

function lines = lines_of(subset, detected_page, run)
    % The lines to correct with, or []. Only pages with a detection are searched.
    lines = subset.given_lines;
    if ~isempty(subset.find_lines)
        pages = reshape(unique(detected_page), [], 1);
        [lines, sizes] = subset.find_lines(pages, run.has('hough-lines'));
        run.note('hough-lines', numel(pages) - numel(lines.unreadable));
        differs = any(abs(sizes - subset.truth.size(pages, :)) > 1, 2);
        run.note('other-image-size', differs, subset.truth.image_id(pages));
    end
end

function counted = counted_pages(truth, detected_page, unreadable, run)
    counted = true(size(truth.image_id));
    lost = sort(unreadable(ismember(unreadable, detected_page)));
    run.note('unreadable-image-skipped', numel(lost), truth.image_id(lost));
    if run.has('unreadable-image-skipped')
        counted(lost) = false;
    end

    empty = pages_without_tables(truth, detected_page(counted(detected_page), 1), run);
    if ~isempty(empty) && run.has('empty-page-abort')
        counted(empty(1):end) = false;
    end
end

function counts = set_aside_by_page(page, truth, counted)
    % Count them on the pages that count. One that names no page goes to that with the least id.
    ids = truth.image_id;
    ids(~counted) = Inf;
    [~, least] = min(ids);
    page(page == 0) = least;
    counts = twinbench.core.groups.sum_by(page, 1, numel(ids)) .* counted;
end

function empty = pages_without_tables(truth, detected_page, run)
    % Note and return the pages that have one of these detections, but no table.
    count = numel(truth.image_id);
    empty = find(twinbench.core.groups.sum_by(detected_page, 1, count) > 0 & ...
                 twinbench.core.groups.sum_by(truth.page, 1, count) == 0);
    if ~isempty(empty)
        run.note('empty-page-abort', numel(empty), truth.image_id(empty), 'page', empty(1), 'total', count);
    end
end

function parts = page_parts(detail, page_count, run)
    % What each page adds to the numerators and denominators of precision and recall.
    counted = false(page_count, 1);
    sums = zeros(page_count, 4);
    for one = detail
        pairs = one.pairs;
        values = [pairs.precision, pairs.recall, isfinite([pairs.detected(:, 1), pairs.true_box(:, 1)])];
        for k = 1:4
            sums(one.item, k) = twinbench.core.groups.sum_by(pairs.page, values(:, k), numel(one.item));
        end
        sums(one.item, 3) = sums(one.item, 3) + one.set_aside;
        counted(one.item) = one.counted;
    end
    if run.has('misses-are-free')
        % A table that several detections share counts once for each, so recall stays within 1.
        sums(:, 4) = sums(:, 3);
    end
    if run.has('swapped-precision-recall')
        sums(:, [3, 4]) = sums(:, [4, 3]);
    end
    parts = struct('counted', counted, 'precision_sum', sums(:, 1), 'recall_sum', sums(:, 2), ...
                   'precision_count', sums(:, 3), 'recall_count', sums(:, 4));
end

function names = page_names(detail)
    names = cell(numel(detail), 1);
    for k = 1:numel(detail)
        subset = detail(k).subset;
        names{k} = strsplit(strtrim(sprintf('%d ', sort(subset.truth.image_id))), ' ')';
        if numel(detail) > 1
            names{k} = strcat({[subset.name, '/']}, names{k});
        end
    end
    names = vertcat(names{:});
end

function metrics = overlap_metrics(group)
    pairs = [group.pairs];
    boxes = vertcat(pairs.detected);
    n_pred = nnz(isfinite(boxes(:, 1))) + sum(vertcat(group.set_aside));
    areas = num2cell(sum(vertcat(group.areas), 1));
    [detected, true_area, shared] = areas{:};
    metrics = {'mean_iou', twinbench.kit.rates.ratio(sum(vertcat(pairs.iou)), n_pred)
               'n_pred', n_pred
               'area_precision', twinbench.kit.rates.ratio(shared, detected)
               'area_recall', twinbench.kit.rates.ratio(shared, true_area)
               'area_f1', twinbench.kit.rates.ratio(2 * shared, detected + true_area)};
end
