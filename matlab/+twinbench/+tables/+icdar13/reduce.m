function [keys, values] = reduce(items, options, quirks)
    %REDUCE The means over documents, the sums, the cascade figures and each document's counts.

    documents = items.data.truth.documents;
    [precision, recall] = twinbench.tables.icdar13.rates(items.counts);
    means = [mean(precision), mean(recall)];
    sums = structfun(@sum, items.counts, 'UniformOutput', false);
    [micro_precision, micro_recall, micro_f1] = twinbench.tables.icdar13.rates(sums);
    keys = [{'precision', 'recall', 'f1', 'micro_precision', 'micro_recall', 'micro_f1', ...
             'documents'}, fieldnames(sums)'];
    values = [means, twinbench.tables.icdar13.harmonic_mean(means(1), means(2)), ...
              micro_precision, micro_recall, micro_f1, numel(documents), ...
              structfun(@sum, items.counts)'];

    listed = {'gt'; 'detected'; 'correct'};
    if strcmp(options.task, 'reg')
        keys = [keys, strcat('cascade/', {'completeness', 'purity', 'precision', 'recall', 'f1'})];
        values = [values, cascade(items.cascade, quirks)];
        listed = [listed; {'complete'; 'pure'}];
    end
    names = strcat(repmat(documents', numel(listed), 1), '/', ...
                   repmat(listed, 1, numel(documents)));
    counts = cellfun(@(name) items.counts.(name)', listed, 'UniformOutput', false);
    keys = [keys, reshape(names, 1, [])];
    values = [values, reshape(vertcat(counts{:}), 1, [])];
end

function values = cascade(counts, quirks)
    sums = structfun(@sum, counts, 'UniformOutput', false);
    if ismember('purity-always-one', quirks)
        sums.pure = sums.matched;
        sums.complete_pure = sums.complete;
    end
    if ismember('false-positives-ignored', quirks)
        sums.fp_tables = 0;
    end
    parts = [sums.complete, sums.pure, sums.complete_pure, sums.complete_pure];
    wholes = [sums.gt_tables, sums.matched, sums.matched + sums.fp_tables, sums.gt_tables];
    values = twinbench.tables.icdar13.ratio(parts, wholes);
    values(5) = twinbench.tables.icdar13.harmonic_mean(values(3), values(4));
end
