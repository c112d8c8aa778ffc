function preds = one_for_each(pred, whole)
    %ONE_FOR_EACH A cell with the prediction for each subset of WHOLE, which may be [].

    preds = {pred};
    if iscell(pred)
        plain = cellfun(@twinbench.core.values.plain_text, pred(:)', 'UniformOutput', false);
        if (~isempty(whole) && whole.is_list) || any(cellfun('isclass', plain, 'char'))
            preds = plain;
        end
    end
    if ~isempty(whole) && numel(preds) ~= numel(whole.subsets)
        error('twinbench:tablebank:subsets', ...
              'Give one prediction for each ground truth, in the same order.');
    end
    paths = preds(cellfun('isclass', preds, 'char'));
    if numel(unique(paths)) < numel(paths)
        error('twinbench:tablebank:subsets', ...
              'Each subset needs a prediction file of its own, because image ids collide.');
    end
end
