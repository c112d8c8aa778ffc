function [data, options] = read(pred, gt, options, run)
    %READ A struct for each subset: its truth, and its detections with the row of their page.
    %   Everything else is read before a model runs, so that a mistake shows at once.

    whole = twinbench.tables.tablebank.read_truth(gt, options, run);
    preds = twinbench.tables.tablebank.one_for_each(pred, whole);
    options.line_source = whole.line_source;
    options.line_correction = ~isempty(whole.line_source);
    if ~isempty(options.model)
        check_model_run(preds, options);
    end
    data = whole.subsets;
    for k = 1:numel(data)
        truth = data(k).truth;
        if ~isempty(options.model)
            twinbench.tables.tablebank.run_model(options.model, preds{k}, truth, ...
                                                 data(k).images_dir, run);
        end
        found = twinbench.tables.tablebank.judged_detections(preds{k}, truth, run);
        data(k).detections = twinbench.tables.tablebank.place_detections(found, truth, run);
        data(k).answered = nnz(ismember(found.seen, truth.image_id));
    end
end

function check_model_run(preds, options)
    if ~iscellstr(preds) || any(endsWith(lower(preds), '.gz'))
        error('twinbench:tablebank:model', ...
              'With a model, the prediction is a plain JSON file to save detections in.');
    end
    if strcmp(options.line_source, 'images')
        entry = twinbench.core.catalog.entry('tablebank');
        quirks = twinbench.core.catalog.quirks_of(entry, options.protocol);
        twinbench.tables.tablebank.refuse_hough(quirks);
    end
end
