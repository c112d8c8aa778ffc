classdef results
    %RESULTS Read detections into columns, from a COCO results list or from arrays by page.

    methods (Static)

        function prediction = read_results(pred, truth, run)
            %READ_RESULTS Read a COCO results list, or a struct array with image_id, boxes and scores.
            %   TRUTH may be []. PREDICTION has:
            %     record_count
            %     detections  page, box (x1, y1, x2, y2) and score of those that are scored, in file order.
            %                 One that was set aside has a box of NaN. It has the page 0 if it names none,
            %                 and an infinite score if its own is of no use, so that no least score spares it.
            %     results     image_id, box, score and written (see box_options) of the sound ones, also of
            %                 unknown images, for the search for mix-ups
            %     pages       the page of each record that names one, also with no box or another category
            %     other_ids   the distinct image ids of the other records, as text
            %     uses_names  whether an image_id is a file's name
            [records, source, is_by_page] = records_of(pred, run);
            run.note('collapsed-lists', records.collapsed_lists());

            [page, name] = pages_of(records, source, truth, run);
            has_id = records.sound;
            % Every id is smaller, so this stands for a file name that no page has.
            given_id = records.unchecked_ids('image_id');
            given_id(isnan(given_id)) = flintmax;
            image_id = given_id;
            [chosen, sizes] = deal({}, zeros(0, 2));
            if ~isempty(truth)
                image_id(page > 0) = truth.image_id(page(page > 0));
                [chosen, sizes] = deal(truth.chosen, truth.size);
            end

            if is_by_page
                [found, usual_format] = deal(from_pages(pred, records, chosen, run), 'xyxy');
            else
                [found, usual_format] = deal(from_records(records, chosen), 'xywh');
            end
            [record, values] = deal(found.record, found.values);
            is_sound = has_id(record, 1) & twinbench.scorers.tablebank.results.are_sound(values);
            is_used = is_sound & found.is_chosen;
            values(~is_sound, 1:4) = NaN;
            sized_page = page(record, 1) .* is_used;
            written = twinbench.kit.box_options.written_boxes(values(:, 1:4), usual_format, records, ...
                                                              record, sizes, sized_page, run);
            box = twinbench.kit.box_options.as_corners(written);
            if ~strcmp(written.box_scale, 'pixels')
                is_usable = twinbench.scorers.tablebank.coco.are_usable(box);
                box(~is_usable, :) = NaN;
                wanted = twinbench.kit.box_options.within_limit();
                records.require(is_usable | sized_page == 0, wanted, record);
            end
            note_categories(found.category(is_sound, 1), found.is_chosen(is_sound, 1), truth, run);
            note_scores(values(is_used, 5), found.lacks_score(is_used, 1), run);
            is_unknown = has_id & page == 0;
            if ~isempty(truth)
                run.note('unknown-images', is_used & is_unknown(record, 1), name(record, 1));
            end

            % Detectors give single precision, which decides how 29.9999999 is truncated.
            box = double(single(box));
            score = values(:, 5);
            score(~isfinite(score)) = Inf;
            by_page = struct('page', page(record, 1), 'box', box, 'score', score);
            by_id = struct('image_id', image_id(record, 1), 'box', box, 'score', score);
            scored = found.is_chosen & ~is_unknown(record, 1);
            prediction.record_count = records.count;
            prediction.detections = twinbench.core.groups.take(by_page, scored);
            placed = is_used & ~isnan(box(:, 1));
            prediction.results = twinbench.core.groups.take(by_id, placed);
            prediction.results.written = twinbench.kit.box_options.rows_of(written, placed);
            prediction.pages = page(page > 0, 1);
            prediction.other_ids = unique(name(is_unknown, 1));
            prediction.uses_names = any(image_id ~= given_id);
        end

        function marked = are_sound(values)
            %ARE_SOUND Mark the rows of a box and its score that can be scored.
            marked = twinbench.scorers.tablebank.coco.are_usable(values(:, 1:4)) & isfinite(values(:, 5));
        end

    end
end

function [records, source, is_by_page] = records_of(pred, run)
    [tree, list, source, noun] = deal([], pred, 'The prediction', 'detection');
    is_truth = isfield(pred, 'annotations');
    if ischar(pred)
        [tree, list, source] = deal(twinbench.formats.json_columns.read_columns(pred, run), 1, pred);
        is_truth = tree.member(1, 'annotations') > 0;
    end
    if is_truth
        error('twinbench:tablebank:results', ...
              '%s has annotations, as ground truth does. Give a plain list of detections.', source);
    end
    is_by_page = twinbench.formats.box_lists.is_by_image(pred);
    if is_by_page
        noun = 'entry';
    end
    records = twinbench.formats.RecordList(tree, list, source, noun, 'tablebank:results', run, true, ...
                                           'image_id');
end

function [page, name] = pages_of(records, source, truth, run)
    % Each record's page, or 0, and for the latter its image_id as text.
    page = zeros(records.count, 1);
    if ~isempty(truth)
        page = twinbench.formats.coco.find_images(records, truth.image_id, truth.file_name, run);
    end
    name = repmat({''}, size(page));
    if ~all(page)
        name = records.spellings('image_id');
    end
    has_id = page > 0 | ~cellfun('isempty', name);
    records.require(has_id, 'an image_id that is a whole number or a file name');
    if ~isempty(truth) && any(records.sound) && ~any(page)
        twinbench.scorers.tablebank.coco.refuse_as_unrelated(source, name{find(records.sound, 1)}, truth);
    end
end

function found = from_records(records, chosen)
    % A row for each detection: its record, its values (a box as written and a score, with NaN for
    % what is no number), category, is_chosen and lacks_score.
    found.record = (1:records.count)';
    found.category = records.spellings('category_id');
    found.is_chosen = twinbench.formats.coco.are_chosen(found.category, chosen) | isempty(chosen);
    sized = records.unchecked_matrix('bbox', 4);
    score = records.unchecked_numbers('score');
    found.lacks_score = isnan(score);
    if any(found.lacks_score)
        found.lacks_score = records.are_empty('score');
    end
    score(found.lacks_score) = 1;
    records.require(twinbench.scorers.tablebank.coco.are_usable(sized) | ~found.is_chosen, ...
                    twinbench.formats.coco.bbox_rule());
    records.require(isfinite(score) | ~found.is_chosen, 'a score that is a finite number');
    found.values = [sized, score];
end

function found = from_pages(pred, entries, chosen, run)
    joined = twinbench.formats.box_lists.stacked(pred, entries, run);
    found = struct('record', joined.entry, 'values', joined.values, 'lacks_score', false(size(joined.entry)));
    found.category = joined.labels.spellings('label');
    found.is_chosen = twinbench.formats.coco.are_chosen(found.category, chosen) | isempty(chosen);
    is_faulty = ~twinbench.scorers.tablebank.results.are_sound(found.values);
    run.set_aside('tablebank:results', is_faulty & found.is_chosen & entries.sound(found.record, 1), ...
                  joined.fault_of);
end

function note_categories(category, is_chosen, truth, run)
    listed = struct('ids', {{}}, 'names', {{}});
    if ~isempty(truth)
        listed = truth.categories;
    end
    [kinds, mixture] = twinbench.formats.coco.census(category, listed);
    if isempty(run.options.categories)
        run.note('several-categories', (kinds > 1) * numel(category), 'mixture', mixture);
    elseif ~isempty(truth)
        run.note('no-category', cellfun('isempty', category));
        run.note('other-categories', ~is_chosen);
        run.note('no-chosen-category', numel(category) * ~any(is_chosen), 'mixture', mixture);
    end
end

function note_scores(score, lacks_score, run)
    if all(lacks_score)
        run.note('no-scores', lacks_score);
    else
        run.note('missing-scores', lacks_score);
    end
    if isempty(run.options.min_score)
        run.note('score-range', score < 0 | score > 1);
    end
end
