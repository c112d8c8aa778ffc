classdef causes
    %CAUSES Why detections lose COCO's AP, and the drawings of the worst.

    methods (Static)

        function builders = tables(detail, run)
            %TABLES The builders of causes and of the drawings' tables.
            verdicts = twinbench.core.Lazy(@() judged(detail, run));
            drawn = @(row, name) draw(verdicts.value(), row, name, detail.data.truth, run);
            builders = twinbench.kit.causes.tables(@() losses(verdicts.value(), detail), drawn);
        end

    end
end

function verdicts = judged(detail, run)
    usual_cap = 100;
    [data, count, caps] = deal(detail.data, detail.curves.count, run.options.max_dets);
    pred = struct('image', data.pred.image, 'label', data.pred.category, 'box', data.pred.box, ...
                  'score', data.pred.score);
    pred.box(ismember((pred.image - 1) * count + pred.label, detail.crowded), :) = NaN;
    is_inside = twinbench.scorers.coco.scoring.size_ranges(prod(pred.box(:, 3:4), 2), data, run.aside());
    pred.is_outside = ~is_inside(:, 1);
    [metric, thresholds, cap] = deal('ap', 1:10, caps(end));
    if run.has('ap-at-100') && any(caps == usual_cap)
        cap = usual_cap;
    elseif run.has('ap-at-100')
        [metric, thresholds] = deal('ap50', 1);
    end
    task = struct('pred', pred, 'truths', truths_of(detail, run), 'noun', 'category', ...
                  'label_name', {data.truth.categories.name}, 'label_curve', (1:count)', ...
                  'is_description', false(count, 1), 'cap', cap, 'score_ties', run.has('score-ties'), ...
                  'recall_grid', run.has('recall-grid'), 'metric', metric);
    task.figure = @(ap) twinbench.kit.average_precision.mean_figure(ap(:, thresholds, :));
    task.unspoilt = @() unspoilt(data, metric, run);
    verdicts = twinbench.kit.ap_causes.judge(task);
end

function truths = truths_of(detail, run)
    % The quirk duplicate-ids makes copies of some truths, and leaves out those they replace.
    [listed, scored] = deal(detail.data.truth.annotations, detail.truths);
    is_lost = listed.image > 0 & ismember(listed.category, find(detail.data.is_chosen));
    is_lost(scored.row) = false;
    is_void = scored.id == 0 & run.has('id-zero');
    % Of equal truths, a detection takes the last.
    is_spoilt = (is_void | ~flipud(twinbench.core.groups.is_first(flipud(scored.row)))) & scored.is_counted;
    [row, no] = deal([scored.row; twinbench.core.groups.where(is_lost)], false(nnz(is_lost), 1));
    truths = struct('image', listed.image(row, 1), 'label', listed.category(row, 1), ...
                    'box', listed.box(row, :), 'is_counted', [scored.is_counted; no], ...
                    'is_crowd', listed.is_crowd(row, 1), 'is_void', [is_void; no], ...
                    'is_spoilt', [is_spoilt; ~no], 'is_absent', is_lost(row, 1));
end

function value = unspoilt(data, metric, run)
    quirks = {'id-zero', 'duplicate-ids'};
    scored = twinbench.scorers.coco.scoring.score(data, run.without_quirks(quirks));
    value = figure_of(scored.detail, metric);
end

function value = figure_of(detail, metric)
    value = detail.figures{strcmp(detail.figures(:, 1), metric), 2};
end

function found = losses(verdicts, detail)
    found = twinbench.kit.ap_causes.losses(verdicts, figure_of(detail, verdicts.task.metric));
end

function drawing = draw(verdicts, row, name, truth, run)
    [image, drawing] = twinbench.kit.ap_drawings.draw(verdicts, row, name);
    [picture, sides] = deal(picture_of(truth, image, run), truth.images.size(image, :));
    if strcmp(truth.form, 'yolo')
        sides = sides_of(picture);
        for k = 1:numel(drawing.layers)
            drawing.layers(k).points = drawing.layers(k).points .* sides;
        end
    end
    drawing.item = truth.images.id{image};
    if ~isempty(picture)
        drawing.picture = picture;
    end
    if all(sides > 0 & sides < Inf)
        drawing.size = sides;
    end
end

function picture = picture_of(truth, image, run)
    % JSON names the file. A folder of labels gives only its stem.
    names = strcat(truth.images.id(image), {'.jpg', '.png', '.jpeg', '.JPG', '.PNG', '.JPEG'});
    if strcmp(truth.form, 'json')
        names = truth.images.file_name(image);
    end
    for k = 1:numel(names) * ~isempty(run.options.images_dir)
        picture = twinbench.core.paths.absolute(names{k}, [run.options.images_dir, filesep]);
        if isfile(picture)
            return
        end
    end
    picture = '';
end

function sides = sides_of(picture)
    try
        pixels = twinbench.formats.images.read_image(picture);
        sides = [size(pixels, 2), size(pixels, 1)];
    catch
        sides = [1000, 1000]; % for boxes in shares of an image whose picture is not there
    end
end
