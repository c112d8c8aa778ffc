classdef causes
    %CAUSES Why detections lose OmniLabel's AP, and the drawings of the worst.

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
    [data, labels, boxes] = deal(detail.data, detail.data.truth.labels, detail.boxes);
    are_outside = @(box) twinbench.scorers.omnilabel.scoring.are_outside(box, run.aside());
    pred = struct('box', data.box, 'score', data.score, 'is_outside', are_outside(data.box));
    [pred.image, pred.label] = twinbench.scorers.omnilabel.truth.parts_of(data.pair, numel(labels.id));
    pred = twinbench.core.groups.take(pred, detail.is_scored(pred.label, 1));
    truths = struct('box', boxes.box, 'is_counted', ~boxes.is_crowd & ~are_outside(boxes.box), ...
                    'is_crowd', boxes.is_crowd, 'is_void', boxes.is_zero & run.has('id-zero'), ...
                    'is_absent', false(size(boxes.pair)));
    [truths.image, truths.label] = twinbench.scorers.omnilabel.truth.parts_of(boxes.pair, numel(labels.id));
    % Of a truth and its repeats, which follow it, a detection takes the last.
    is_repeated = [data.truth.boxes.is_repeat; false] & run.has('repeated-description');
    truths.is_spoilt = (truths.is_void | is_repeated(boxes.row + 1, 1)) & truths.is_counted;

    % Where one kind of label has no truths, there is no harmonic mean.
    has_truths = ismember(1:2, detail.judged.true_curve);
    [place, metrics] = deal(1 + has_truths(2) + all(has_truths), {'ap_categ', 'ap_descr', 'ap'});
    task = struct('pred', pred, 'truths', truths, 'noun', 'label', 'label_name', {labels.text}, ...
                  'label_curve', 1 + sign(labels.kind), 'is_description', labels.kind > 0, ...
                  'cap', twinbench.scorers.omnilabel.scoring.cap(), 'score_ties', run.has('score-ties'), ...
                  'recall_grid', run.has('recall-grid'), 'metric', metrics{place});
    task.figure = @(ap) figure_of(ap, place, run);
    task.unspoilt = @() unspoilt(data, place, run);
    verdicts = twinbench.kit.ap_causes.judge(task);
end

function ap = ap_by_kind(detail)
    ap = cat(3, detail.measures(1:2).ap);
end

function value = figure_of(ap, place, run)
    means = reshape(mean(ap, 2), 1, []);
    if place == 3
        means(3) = twinbench.scorers.omnilabel.scoring.harmonic_mean(means(1), means(2), run);
    end
    value = means(place);
end

function value = unspoilt(data, place, run)
    quirks = {'id-zero', 'repeated-description'};
    scored = twinbench.scorers.omnilabel.scoring.score(data, run.without_quirks(quirks));
    value = figure_of(ap_by_kind(scored.detail), place, run);
end

function found = losses(verdicts, detail)
    ap = ap_by_kind(detail);
    found = twinbench.kit.ap_causes.losses(verdicts, verdicts.task.figure(ap));
    % The quirk mean-epsilon is too small to list, unless it is all that is lost.
    if ~any([found.causes.count]) && all(ap(:) == 1) && found.score < 1
        found.causes = twinbench.kit.causes.cause('published mean', 1, 1, 1, []);
    end
end

function drawing = draw(verdicts, row, name, truth, run)
    [image, drawing] = twinbench.kit.ap_drawings.draw(verdicts, row, name);
    drawing.item = sprintf('%d', truth.image_id(image));
    if all(truth.size(image, :) > 0 & truth.size(image, :) < Inf)
        drawing.size = truth.size(image, :);
    end
    if ~isempty(run.options.images_dir) && ~isempty(truth.file_name{image})
        drawing.picture = twinbench.core.paths.absolute(truth.file_name{image}, ...
                                                        [run.options.images_dir, filesep]);
    end
end
