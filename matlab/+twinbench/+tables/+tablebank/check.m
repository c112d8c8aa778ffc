function [answered, total] = check(pred, gt, options, run)
    %CHECK How many pages the prediction names, and how many there are.

    whole = [];
    total = [];
    if ~isempty(gt)
        options.model = [];
        whole = twinbench.tables.tablebank.read_truth(gt, options, run.for_truth());
        total = sum(arrayfun(@(subset) numel(subset.truth.image_id), whole.subsets));
    elseif ~run.notes.collects_faults && isfield(pred, 'bbox')
        % An Evaluator keeps one element for each image, so it would lose all other detections.
        error('twinbench:tablebank:results', ...
              'A batch needs one element for each page, with image_id, boxes and scores.');
    end
    preds = twinbench.tables.tablebank.one_for_each(pred, whole);
    answered = 0;
    for k = 1:numel(preds)
        truth = [];
        if ~isempty(whole)
            truth = whole.subsets(k).truth;
        end
        found = twinbench.tables.tablebank.judged_detections(preds{k}, truth, run);
        run.note('empty-results', found.is_empty);
        named = found.seen;
        if ~isempty(truth)
            detections = twinbench.tables.tablebank.place_detections(found, truth, run);
            twinbench.tables.tablebank.pages_without_tables(truth, detections.page, run);
            named = named(ismember(named, truth.image_id));
        end
        answered = answered + numel(named);
    end
end
