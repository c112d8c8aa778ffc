function truth = read_truth(gt, options, run)
    %READ_TRUTH The true tables' texts, which READ accepts as its ground truth.

    truth = gt;
    if ~(isstruct(gt) && isfield(gt, 'is_folder'))
        truth = twinbench.tables.internal.html.read_texts(gt, 'ground truth', options.split, run);
    end
    if isempty(truth.names)
        error('twinbench:html:empty', '%s has no tables. Check the path, and the option split.', ...
              truth.source);
    end
end
