classdef causes
    %CAUSES Why expressions are missed, and the drawings of the worst.

    methods (Static)

        function builders = tables(detail, ious, run)
            %TABLES The builders of causes and of the drawings' tables, given the first boxes' IOUS.
            verdicts = twinbench.core.Lazy(@() judge(detail, ious, run));
            drawn = @(row, name) draw(verdicts.value(), detail, ious(row), run, row, name);
            builders = twinbench.kit.causes.tables(@() losses(verdicts.value(), detail, ious), drawn);
        end

        function share = mostly()
            %MOSTLY The share of a box that another has, when it is said to hold it.
            share = 0.8;
        end

    end
end

function listed = captions()
    % In the order in which the causes are tried.
    listed = {'no answer', 'There is no record for it, or one was set aside.'
              'format or scale', 'The box is a hit with {frame}.'
              'misread answer', 'The answer is a hit as the strict protocol reads it.'
              'no box', 'No box can be read from the answer, or it ends before it starts.'
              'ranked too low', 'The first box has an IoU of {iou}, and a later one is a hit.'
              'another object', 'The box lies on the object of another expression.'
              'too large', 'The box takes in more than the object, for an IoU of {iou}.'
              'too small', 'The box holds only a part of the object, for an IoU of {iou}.'
              'far off', 'The box lies elsewhere, with an IoU of {iou}.'
              'displaced', 'The box lies partly beside the object, for an IoU of {iou}.'};
end

function verdicts = judge(detail, ious, run)
    % A row for each expression: is_hit; cause, a place in CAPTIONS or 0 for a hit; better, the box that
    % a mending puts first, or NaN; and other, the expression on whose object the first box lies, or 0.
    % MENDED has the hits after each mending that does not just give the true box.
    far_off = 0.1; % the IoU below which a box is not meant for the object
    [data, true_boxes, first, least] = deal(detail.data, detail.truth.box, detail.first, 0.5);
    if ~any(run.options.thresholds == least)
        least = run.options.thresholds(1);
    end
    [is_hit, later] = hits_of(detail, least, run.aside());
    reframed = run.aside();
    reframed.settle(data.other_frame{:});
    [is_reframed, reframed_box] = hits_of(detail, least, reframed);
    [is_misread, strict_box] = hits_of(detail, least, run.under({}));
    better = later;
    better(is_misread, :) = strict_box(is_misread, :);
    better(is_reframed, :) = reframed_box(is_reframed, :);
    mended = {'format or scale', is_reframed; 'misread answer', is_misread & ~is_reframed | is_hit};

    other = other_objects(detail.truth, first, ~is_hit);
    shared = twinbench.kit.boxes.overlap(first, true_boxes, false);
    share = twinbench.scorers.refcoco.causes.mostly();
    holds = @(boxes) shared > 0 & shared >= share * twinbench.kit.boxes.area(boxes, false);
    has_box = all(first(:, 3:4) >= first(:, 1:2), 2);
    fits = [is_hit, ~data.answered | data.is_spoilt, mended{:, 2}, ~has_box, ...
            ~isnan(later(:, 1)), other > 0, holds(true_boxes), holds(first), ious < far_off, ...
            true(size(ious))];
    [~, place] = max(fits, [], 2);
    verdicts = struct('metric', ['acc@', twinbench.core.options.value_text(least)], 'is_hit', is_hit, ...
                      'cause', place - 1, 'mended', {mended}, 'better', better, 'other', other);
end

function [is_hit, box] = hits_of(detail, least, run)
    % Mark the expressions whose first box is a hit, and give each one's first hit or NaN.
    [item, pixels, overlaps] = twinbench.scorers.refcoco.scoring.ranked_boxes(detail.data.boxes, ...
                                                                              detail.truth, run);
    hits = twinbench.core.groups.where(overlaps >= least);
    hits = hits(twinbench.core.groups.opens_run(item(hits)), 1);
    [is_hit, box] = deal(false(size(detail.first, 1), 1), NaN(size(detail.first)));
    is_first = twinbench.core.groups.opens_run(item);
    is_hit(item(hits)) = is_first(hits);
    box(item(hits), :) = pixels(hits, :);
end

function other = other_objects(truth, first, is_missed)
    % For each miss, the expression of its image whose object it fits best, or 0.
    most_of_an_image = 200; % expressions whose objects are tried, which keeps the pairs few
    [~, ~, image] = unique(truth.image);
    image = image(:);
    [~, row] = sort(image);
    row = row(~cellfun('isempty', truth.image(row)), 1);
    tried = row(is_missed(row), 1);
    offered = row(twinbench.core.groups.place_in_run(image(row)) <= most_of_an_image, 1);
    sized = @(boxes) [boxes(:, 1:2), boxes(:, 3:4) - boxes(:, 1:2)];
    pairs = twinbench.kit.average_precision.close_pairs(image(tried, 1), sized(first(tried, :)), ...
                                                        image(offered, 1), sized(truth.box(offered, :)), ...
                                                        offered < 0);
    order = twinbench.kit.average_precision.ranked(pairs.pred, pairs.iou);
    order = order(twinbench.core.groups.opens_run(pairs.pred(order)), 1);
    [own, found] = deal(tried(pairs.pred(order), 1), offered(pairs.truth(order), 1));
    % Several expressions may name one object.
    is_apart = twinbench.kit.boxes.iou(truth.box(own, :), truth.box(found, :), false) < 0.5;
    other = zeros(size(image));
    other(own(is_apart)) = found(is_apart);
end

function found = losses(verdicts, detail, ious)
    [listed, can_be_hit] = deal(captions(), twinbench.kit.boxes.area(detail.truth.box, false) > 0);
    causes = cell(1, size(listed, 1));
    for place = 1:numel(causes)
        is_own = verdicts.cause == place;
        row = twinbench.core.groups.where(is_own);
        hits = [verdicts.mended(strcmp(verdicts.mended(:, 1), listed{place, 1}), 2)
                {verdicts.is_hit | is_own & can_be_hit}];
        worst = row(twinbench.kit.items.largest_first(-ious(row)));
        causes{place} = twinbench.kit.causes.cause(listed{place, 1}, numel(row), numel(ious), ...
                                                   mean(hits{1}), worst);
    end
    found = struct('metric', verdicts.metric, 'score', mean(verdicts.is_hit), 'causes', [causes{:}]);
end

function drawing = draw(verdicts, detail, first_iou, run, row, name)
    [truth, boxes, first] = deal(detail.truth, detail.data.boxes, detail.first(row, :));
    others = repmat(verdicts.other(row), double(strcmp(name, 'another object')), 1);
    better = verdicts.better(row, :);
    tags = {'a later box', 'read otherwise'};
    tag = tags(1 + any(strcmp(name, verdicts.mended(:, 1))));
    layers = [twinbench.kit.drawings.box_layer('context', truth.box(others, :), {'another object'}), ...
              twinbench.kit.drawings.box_layer('truth', truth.box(row, :)), ...
              twinbench.kit.drawings.box_layer('prediction', better(~isnan(better(1)), :), tag, true), ...
              twinbench.kit.drawings.box_layer('prediction', first(all(isfinite(first), 2), :))];
    answers = boxes.answer(boxes.item == row);
    answers = answers(find(~cellfun('isempty', answers), 1));
    facts = {'expression', truth.sentence{row}; 'answer', [answers{:}]
             'the other object', [truth.sentence{others}]};
    listed = captions();
    % Rounding down keeps an IoU on its side of the threshold.
    caption = strrep(listed{strcmp(listed(:, 1), name), 2}, '{iou}', ...
                     sprintf('%.2f', floor(100 * first_iou + 1e-9) / 100));
    if strcmp(name, 'format or scale')
        caption = strrep(caption, '{frame}', sprintf('%s %s and %s %s', detail.data.other_frame{:}));
    end
    drawing = struct('item', truth.id{row}, 'caption', caption, 'layers', layers, ...
                     'facts', {facts(~cellfun('isempty', facts(:, 2)), :)});
    if ~isnan(truth.size(row, 1))
        drawing.size = truth.size(row, :);
    end
    if ~isempty(run.options.images_dir) && ~isempty(truth.image{row})
        drawing.picture = twinbench.core.paths.absolute(truth.image{row}, [run.options.images_dir, filesep]);
    end
end
